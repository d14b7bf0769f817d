package job_test

import (
	"reflect"
	"regexp"
	"testing"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/baseline"
	"github.com/sparselex/sparselex/bisparse"
	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/mamus"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/sgd"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/transgram"
)

// changeEach changes the fields under value one at a time, and calls changed with the path of each.
func changeEach(t *testing.T, path string, value reflect.Value, changed func(path string)) {
	before := reflect.New(value.Type()).Elem()
	before.Set(value)
	defer value.Set(before)
	switch kind := value.Kind(); {
	case value.Type() == reflect.TypeFor[*checkpoint.Store](), kind == reflect.Func:
		return
	case value.Type() == reflect.TypeFor[align.Supervision]():
		value.SetString(string(align.Unsupervised))
	case reflect.TypeFor[*matrix.Dense]().AssignableTo(value.Type()):
		value.Set(reflect.ValueOf(matrix.NewDense(1, 2)))
	case kind == reflect.Struct:
		for field, member := range value.Fields() {
			if field.IsExported() {
				changeEach(t, path+"."+field.Name, member, changed)
			}
		}
		return
	case kind == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		changeEach(t, path, value.Elem(), changed)
		return
	case kind == reflect.Array:
		for i := range value.Len() {
			changeEach(t, path, value.Index(i), changed)
		}
		return
	case kind == reflect.Slice:
		value.Set(reflect.AppendSlice(reflect.MakeSlice(value.Type(), 1, 1), value))
		changeEach(t, path, value.Index(0), changed)
		return
	case kind == reflect.Map:
		member := reflect.New(value.Type().Elem()).Elem()
		changeEach(t, path, member, func(path string) {
			value.Set(reflect.MakeMap(value.Type()))
			value.SetMapIndex(reflect.Zero(value.Type().Key()), member)
			changed(path)
		})
		return
	case kind == reflect.String:
		value.SetString(testkit.File(t, "input", path))
	case kind == reflect.Bool:
		value.SetBool(!value.Bool())
	case value.CanInt():
		value.SetInt(value.Int() + 1)
	case value.CanUint():
		value.SetUint(value.Uint() + 1)
	case value.CanFloat():
		value.SetFloat(value.Float() + 0.25)
	default:
		t.Fatalf("%s is of the kind %s, which this test cannot change", path, kind)
	}
	changed(path)
}

func TestEveryOptionIsPartOfARun(t *testing.T) {
	harmless := regexp.MustCompile(`\.(Threads|CacheDir|Force|Resume|Guarded)$`)
	for _, defaults := range []any{
		mamus.AlignedOptions(), solver.DefaultLearnOptions(), bisparse.DefaultOptions(), baseline.DefaultAlignOptions(),
		transgram.DefaultOptions(), baseline.ClusterOptions{Options: sgd.DefaultOptions()},
	} {
		first, options := testkit.Must(job.Identify(defaults)), reflect.New(reflect.TypeOf(defaults)).Elem()
		options.Set(reflect.ValueOf(defaults))
		changeEach(t, options.Type().String(), options, func(path string) {
			err := first.Match(testkit.Must(job.Identify(options.Interface())), "out")
			if (err == nil) != harmless.MatchString(path) {
				t.Errorf("after a change of %s, resuming gives %v", path, err)
			}
		})
	}
}

func TestEveryFieldOfACorpusIsPartOfARun(t *testing.T) {
	text := sgd.Text{Language: "en", Path: testkit.File(t, "en.txt", "a b\n")}
	corpus := sgd.Corpus{Texts: []sgd.Text{text, text}}
	identify := func() checkpoint.Identity { return testkit.Must(job.TrainingIdentity(corpus, sgd.DefaultOptions())) }
	first := identify()
	differs := func(path string) {
		if first.Match(identify(), "out") == nil {
			t.Errorf("a change of %s goes unnoticed", path)
		}
	}
	changeEach(t, "Corpus", reflect.ValueOf(&corpus).Elem(), differs)
	changeEach(t, "Text", reflect.ValueOf(&corpus.Texts[0]).Elem(), differs)
	corpus = sgd.Corpus{Pairs: [][2]sgd.Text{{text, text}}}
	differs("texts into a pair")
}

func TestOptionsOfOneNameAreBothKept(t *testing.T) {
	type (
		Inner struct{ Rate float64 }
		outer struct {
			Inner
			Rate float64
		}
	)
	first := testkit.Must(job.Identify(outer{Inner{1}, 2}))
	for _, other := range []outer{{Inner{1}, 3}, {Inner{3}, 2}, {Inner{2}, 1}, {Inner{1}, 0}} {
		testkit.WantError(t, first.Match(testkit.Must(job.Identify(other)), "out"), "Rate")
	}
}
