package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/internal/testing/testkit"
)

// eachLibraryFile visits the Go files, tests too, of every package below the fronts.
func eachLibraryFile(t *testing.T, visit func(name string, file *ast.File)) {
	testkit.Check(t, filepath.WalkDir("../..", func(name string, entry fs.DirEntry, err error) error {
		name = filepath.ToSlash(name)
		switch short := strings.TrimPrefix(name, "../../"); {
		case err != nil:
			return err
		case entry.IsDir() && name != "../.." && (short == "cmd" || short == "bench" || strings.ContainsAny(entry.Name()[:1], "._")):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go"):
			visit(short, testkit.Must(parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments|parser.SkipObjectResolution)))
		}
		return nil
	}))
}

func TestLibrariesNameOptionsAsData(t *testing.T) {
	// These spell the keys of a run's identity, which are stored, and which checkpoint respells for its messages.
	storedKeys := regexp.MustCompile(`^(checkpoint/(identity|upgrade)|internal/run/job/(identity|options)|transgram/folder)\.go$`)
	flagInText, placeholder := regexp.MustCompile(`(^.|\W)--[a-z]`), regexp.MustCompile(`\{([a-z][a-z0-9-]*)[=}]`)
	known := map[string]bool{"side": true, "lang": true} // which stand in paths
	for _, command := range kong.Must(&commandLine{}, flags.Parser()...).Model.Leaves(false) {
		for _, group := range command.AllFlags(false) {
			for _, flag := range group {
				known[flag.Name] = true
			}
		}
	}
	named := 0
	eachLibraryFile(t, func(name string, file *ast.File) {
		for node := range ast.Preorder(file) {
			text, ok := node.(*ast.BasicLit)
			if !ok || strings.HasSuffix(name, "_test.go") {
				continue
			}
			if flagInText.MatchString(text.Value) && !storedKeys.MatchString(name) {
				t.Errorf("%s has a flag in %s; write {name}, for package option", name, text.Value)
			}
			for _, found := range placeholder.FindAllStringSubmatch(text.Value, -1) {
				if named++; !known[found[1]] {
					t.Errorf("%s names the option %s, which no command has", name, found[1])
				}
			}
		}
	})
	if named < 30 {
		t.Errorf("only %d names of options were found", named)
	}
}

func TestPublicPackagesHaveAFrontDoor(t *testing.T) {
	type door struct{ comment, example bool }
	doors := map[string]door{}
	eachLibraryFile(t, func(name string, file *ast.File) {
		if strings.Contains("/"+name, "/internal/") {
			return
		}
		found := doors[path.Dir(name)]
		if strings.HasSuffix(name, "_test.go") {
			for _, comment := range file.Comments {
				found.example = found.example || strings.HasPrefix(comment.Text(), "Output:")
			}
		} else {
			found.comment = found.comment || strings.HasPrefix(file.Doc.Text(), "Package ")
			for _, shown := range internalNamesIn(file) {
				t.Errorf("%s shows %s in go doc", name, shown)
			}
		}
		doors[path.Dir(name)] = found
	})
	for name, found := range doors {
		if found != (door{true, true}) {
			t.Errorf("%s needs a package comment and an example that runs, but has %+v", name, found)
		}
	}
	if len(doors) < 12 {
		t.Errorf("only %d packages were found", len(doors))
	}
}

// internalNamesIn returns the names from internal packages that a file's exported declarations use. It prunes the file.
func internalNamesIn(file *ast.File) (names []string) {
	internal := map[string]bool{}
	for _, spec := range file.Imports {
		imported := strings.Trim(spec.Path.Value, `"`)
		name := path.Base(imported)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		internal[name] = strings.Contains(imported, "/internal/")
	}
	ast.FileExports(file)
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.FuncDecl:
			return node.Recv == nil || ast.IsExported(firstName(node.Recv.List[0].Type))
		case *ast.SelectorExpr:
			if internal[firstName(node)] {
				names = append(names, firstName(node)+"."+node.Sel.Name)
			}
		}
		return true
	})
	return names
}

func firstName(expression ast.Expr) string {
	for node := range ast.Preorder(expression) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}
