package bridge

import (
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

type reading struct {
	vectors.ReadOptions
	Path, Words []byte
}

func (q reading) read(c *call) (any, error) {
	opts := q.ReadOptions
	opts.Words, opts.Threads, opts.Warn = string(q.Words), c.Threads, c.Warn
	set, err := vectors.Read(c.ctx, string(q.Path), opts)
	if err != nil {
		return nil, err
	}
	return object{"words": set.Words, "rows": set.Rows}, nil
}

// storage is a request about the model folder at Path.
type storage struct {
	Path          []byte
	Model         heldModel
	Force, Mapped bool
	Copies        map[string][]byte // of the folder, by the language that each has more
}

// open returns the model, once all of it has been checked.
func (q storage) open(*call) (any, error) {
	m, err := model.Open(string(q.Path))
	if err != nil {
		return nil, err
	}
	if err := m.Verify(); err != nil {
		return nil, err
	}
	return describe(m, q.Mapped)
}

// describe returns all of a model, with each language under the fields of Python's Language.
// With mapped, it gives the names of the largest matrices' files in their place, for the caller to map.
func describe(m *model.Model, mapped bool) (any, error) {
	languages := object{}
	for name := range m.Languages {
		arrays, err := m.Arrays(name)
		if err != nil {
			return nil, err
		}
		fields := object{"words": arrays.Words, "map": arrays.Map, "dictionary": arrays.Dictionary, "codes": arrays.Codes}
		if s := arrays.Subwords; s != nil {
			fields["ngrams"], fields["buckets"] = s.Rows, s.Used
		}
		for kind, rows := range map[string]*matrix.Dense{"vectors": arrays.Vectors, "contexts": arrays.Contexts} {
			if fields[kind] = rows; mapped && rows != nil {
				fields[kind] = name + "." + kind + ".npy"
			}
		}
		languages[name] = fields
	}
	return object{"manifest": m.Manifest, "names": m.Names(), "languages": languages}, nil
}

func (q storage) save(c *call) (any, error) {
	_, err := q.Model.Save(c.ctx, string(q.Path), q.Force)
	return nil, err
}

// merge gives the model the languages that were added to copies of it.
func (q storage) merge(c *call) (any, error) {
	builder, err := model.Extend(c.ctx, string(q.Path))
	if err != nil {
		return nil, err
	}
	defer builder.Close()
	builder.Run = nil // it describes the source's task alone
	for language, path := range q.Copies {
		other, err := model.Open(string(path))
		if err != nil {
			return nil, err
		}
		if err := builder.Copy(other, language); err != nil {
			return nil, err
		}
	}
	_, err = builder.Commit()
	return nil, err
}

// lentModel is a model whose arrays the caller keeps in place until it releases the handle.
type lentModel struct {
	Handle    int
	Manifest  model.Manifest
	Languages map[string]struct {
		Words                                               labels
		Vectors, Map, Contexts, Dictionary, Ngrams, Buckets Matrix
		Codes                                               *sparse
	}
}

func (q lentModel) hold(*call) (any, error) {
	languages := map[string]model.Arrays{}
	for name, l := range q.Languages {
		arrays := model.Arrays{Words: l.Words, Vectors: l.Vectors.dense(), Map: l.Map.dense(), Contexts: l.Contexts.dense(), Dictionary: l.Dictionary.dense()}
		if s := l.Codes; s != nil {
			arrays.Codes = &matrix.CSR{
				Rows: s.Offsets.Rows - 1, Cols: q.Manifest.Atoms, Offsets: valuesOf[int](s.Offsets), Indices: valuesOf[int32](s.Indices), Values: valuesOf[float32](s.Values),
			}
		}
		if record := q.Manifest.Languages[name]; record != nil && record.Subwords != nil && l.Ngrams.ValueSize > 0 {
			arrays.Subwords = record.Subwords.With(valuesOf[int32](l.Buckets), l.Ngrams.dense())
		}
		languages[name] = arrays
	}
	m, err := model.InMemory(q.Manifest, languages)
	if err == nil {
		handles.Store(q.Handle, m)
	}
	return nil, err
}
