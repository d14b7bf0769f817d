package model

// index holds what queries have worked out, for later ones.
type index struct{}
