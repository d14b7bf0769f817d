package bridge

import (
	"context"
	"errors"

	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
)

// held is a model whose arrays the caller keeps in place until it releases the handle.
type held struct {
	Manifest  model.Manifest
	Languages map[string]struct {
		Words                              *labels
		Vectors, Map, Contexts, Dictionary array
		Codes                              *sparse
	}
}

func (q request) hold(_ context.Context, _ []matrix.Floats, reply *Reply) error {
	arrays := map[string]model.Arrays{}
	for name, l := range q.Held.Languages {
		arrays[name] = model.Arrays{
			Words: q.strings(l.Words), Vectors: q.dense(l.Vectors), Map: q.dense(l.Map), Contexts: q.dense(l.Contexts),
			Dictionary: q.dense(l.Dictionary), Codes: q.sparse(l.Codes, q.Held.Manifest.Atoms),
		}
	}
	m, err := model.InMemory(q.Held.Manifest, arrays)
	if err != nil {
		return err
	}
	reply.addHandle(m)
	return nil
}

func (q request) withModel(use func(*model.Model) error) error {
	m, found := handles.Load(q.Model)
	if !found {
		return errors.New("the model has been released")
	}
	return use(m.(*model.Model))
}

func (q request) save(ctx context.Context, _ []matrix.Floats, _ *Reply) error {
	return q.withModel(func(m *model.Model) error {
		_, err := m.Save(ctx, string(q.Path), q.Force)
		return err
	})
}

// merge gives the model at Path the languages that were added to copies of it.
func (q request) merge(ctx context.Context, _ []matrix.Floats, _ *Reply) error {
	builder, err := model.Extend(ctx, string(q.Path))
	if err != nil {
		return err
	}
	defer builder.Close()
	builder.Run = nil // it describes the source's task alone
	for language, path := range q.Copies {
		other, err := model.Open(string(path))
		if err != nil {
			return err
		}
		if err := builder.Copy(other, language); err != nil {
			return err
		}
	}
	_, err = builder.Commit()
	return err
}
