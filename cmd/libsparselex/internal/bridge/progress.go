package bridge

import (
	"fmt"
	"sync/atomic"
)

// Progress holds how far a request is, for its caller to ask now and then.
type Progress struct{ latest atomic.Pointer[step] }

type step struct {
	language, stage string
	done, total     int
}

func (p *Progress) report(language, stage string, done, total int) {
	p.latest.Store(&step{language, stage, done, total})
}

func (p *Progress) stage(name string) func(done, total int) {
	return func(done, total int) { p.report("", name, done, total) }
}

// String is "DONE TOTAL LABEL", or empty before the first report.
func (p *Progress) String() string {
	switch s := p.latest.Load(); {
	case s == nil:
		return ""
	case s.language == "":
		return fmt.Sprint(s.done, s.total, " ", s.stage)
	default:
		return fmt.Sprint(s.done, s.total, " ", s.language, ": ", s.stage)
	}
}
