package model

import (
	"context"
	"fmt"
	"maps"
	"slices"
)

// InMemory returns a model of the arrays, which it keeps. The header has a record for each of their languages.
func InMemory(header Manifest, arrays map[string]Arrays) (*Model, error) {
	if !slices.Equal(slices.Sorted(maps.Keys(header.Languages)), slices.Sorted(maps.Keys(arrays))) || header.Languages[header.Source] == nil {
		return nil, fmt.Errorf("a model needs a record and arrays for each language, and for its source, %s", header.Source)
	}
	if err := CheckNames(header.Names()...); err != nil {
		return nil, err
	}
	header.Format = Format
	for language, own := range arrays {
		if err := own.check(language); err != nil {
			return nil, err
		}
		if (own.Codes == nil) != (arrays[header.Source].Codes == nil) {
			return nil, fmt.Errorf("%s and %s must both have codes, or neither", language, header.Source)
		}
		header.list(language, header.Languages[language], own)
	}
	return &Model{Manifest: header, held: arrays}, header.check()
}

// Save writes a copy of the model to a new folder, where it appears whole or not at all. With force, it replaces a model that is there.
func (m *Model) Save(ctx context.Context, path string, force bool) (*Model, error) {
	builder, err := Create(ctx, path, m.Manifest, BuildOptions{Force: force})
	if err != nil {
		return nil, err
	}
	defer builder.Close()
	if err := builder.Copy(m, m.Names()...); err != nil {
		return nil, err
	}
	return builder.Commit()
}

// Copy puts languages of another model, whose dictionary the caller knows to be this one's.
func (b *Builder) Copy(from *Model, languages ...string) error {
	for _, language := range languages {
		if err := b.ctx.Err(); err != nil {
			return err
		}
		arrays, err := from.Arrays(language)
		if err != nil {
			return err
		}
		record := *from.Languages[language]
		if err := b.Put(language, &record, arrays); err != nil {
			return err
		}
	}
	return nil
}
