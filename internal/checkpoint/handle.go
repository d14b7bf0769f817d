package checkpoint

import "context"

// Handle carries a store through public options, without making its methods public. The zero value has none.
type Handle struct{ store *Store }

// Handle may be called on a nil store.
func (s *Store) Handle() Handle { return Handle{s} }

type key struct{}

// InContext serves the deprecated model.Builder.Context alone.
func InContext(ctx context.Context, s *Store) context.Context {
	return context.WithValue(ctx, key{}, s)
}

// StoreOf returns the handle's store, or else one that InContext put in ctx, or nil.
func StoreOf(ctx context.Context, h Handle) *Store {
	if h.store != nil {
		return h.store
	}
	s, _ := ctx.Value(key{}).(*Store)
	return s
}
