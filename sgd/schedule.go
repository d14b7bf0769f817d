package sgd

import (
	"math"
	"math/bits"
	"sort"

	"github.com/sparselex/sparselex/internal/text/corpus"
)

// stream is one loss on its text: monolingual, or cross-lingual if it has a second side.
type stream struct {
	texts     [2]*corpus.Text
	languages [2]*language
	own       negatives // if it has rows, in place of the language's
	first     int       // the number of its first task
	again     bool      // this is a further pass over the text in one epoch
	probes    []probe   // by rising hash
}

// schedule orders the tasks of all streams. It strides through them by the
// golden ratio of their number, so that any stretch of an epoch takes from every
// stream, and from every part of it, in proportion. That needs no table of tasks.
type schedule struct {
	streams []*stream
	tasks   int // in one epoch
	stride  int
}

func (s *schedule) add(st *stream) {
	st.first, s.streams = s.tasks, append(s.streams, st)
	if a, b := st.texts[0], st.texts[1]; b == nil {
		s.tasks += int((a.End - a.Start + stretchBytes - 1) / stretchBytes)
	} else {
		s.tasks += (min(a.Lines, b.Lines) + corpus.LinesPerRun - 1) / corpus.LinesPerRun
	}
	for s.stride = int(math.Round(float64(s.tasks) / math.Phi)); !coprime(s.stride, s.tasks); {
		s.stride++
	}
}

func coprime(a, b int) bool {
	for b != 0 {
		a, b = b, a%b
	}
	return a == 1
}

// at returns the stream, and the task within it, that comes at the given step of training.
func (s *schedule) at(step int) (*stream, int) {
	high, low := bits.Mul64(uint64(step), uint64(s.stride))
	task := int(bits.Rem64(high, low, uint64(s.tasks)))
	st := s.streams[sort.Search(len(s.streams), func(i int) bool { return s.streams[i].first > task })-1]
	return st, task - st.first
}
