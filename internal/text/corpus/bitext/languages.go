package bitext

import (
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// fit is how well a file's code names a language.
type fit int

const (
	unrelated fit = iota
	related       // pt-BR or por for pt, and pt for pt-BR, but not pt-PT for pt-BR
	exact
)

func fitOf(code, name string) fit {
	base, variant := parseCode(code)
	wantedBase, wantedVariant := parseCode(name)
	switch {
	case base != wantedBase:
		return unrelated
	case variant == wantedVariant:
		return exact
	case variant == "" || wantedVariant == "":
		return related
	}
	return unrelated
}

func parseCode(code string) (base, variant string) {
	base, variant, _ = strings.Cut(strings.ReplaceAll(strings.ToLower(strings.Trim(code, " \t\r\"")), "_", "-"), "-")
	if known, err := language.ParseBase(base); err == nil {
		base = known.String()
	}
	return base, variant
}

// fit never lends a side the text of its partner, as pt would take that of pt-BR.
func (s Side) fit(code string) fit {
	own := fitOf(code, s.Language)
	if s.Partner != "" && fitOf(code, s.Partner) > own {
		return unrelated
	}
	return own
}

func (s Side) other() Side { return Side{Language: s.Partner, Partner: s.Language} }

// among returns the place of the first code that fits best, or −1.
func (s Side) among(codes []string) int {
	at, best := -1, unrelated
	for i, code := range codes {
		if f := s.fit(code); f > best {
			at, best = i, f
		}
	}
	return at
}

// marks holds the fit of each code that a file's records have had so far.
type marks struct {
	side  Side
	fits  map[string]fit
	found bool
}

func (m *marks) fit(code string) fit {
	const mostCodes = 1000
	f, known := m.fits[code]
	if !known {
		f = m.side.fit(code)
		if len(m.fits) < mostCodes {
			m.fits[code] = f
		}
	}
	m.found = m.found || f > unrelated
	return f
}

// end is the error to return after the last record.
func (m *marks) end(name string) error {
	if m.found || len(m.fits) == 0 {
		return io.EOF
	}
	return absence{name, m.side.Language, slices.Sorted(maps.Keys(m.fits))}
}
