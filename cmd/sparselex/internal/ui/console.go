// Package ui shows progress, warnings and tables to a person.
package ui

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// quietSpell is the least time between two plain lines about one stage.
const quietSpell = 5 * time.Second

// Console shows one stage's progress at a time: as a bar on a terminal, and as
// a few plain lines elsewhere. It is safe for concurrent use.
type Console struct {
	mutex sync.Mutex
	out   io.Writer
	bars  *mpb.Progress // nil unless out is a terminal
	stage *stage
}

type stage struct {
	label          string
	start, printed time.Time
	first, tenths  int
	bar            *mpb.Bar
	status         atomic.Value // a string, which the bar's own goroutine reads
}

// NewConsole returns a console that writes to out until Close.
func NewConsole(out io.Writer) *Console {
	c := &Console{out: out}
	if IsTerminal(out) {
		c.bars = mpb.New(mpb.WithOutput(out), mpb.WithWidth(24))
	}
	return c
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Warn prints a warning, above the bar if there is one.
func (c *Console) Warn(message string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	out := c.out
	if c.bars != nil {
		out = c.bars
	}
	fmt.Fprintln(out, "warning:", Printable(message))
}

// Progress shows how far a stage is, with a note after it. A new label ends the last stage.
func (c *Console) Progress(label string, done, total int, note string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.stage == nil || c.stage.label != label {
		c.begin(label, done)
	}
	s, total := c.stage, max(total, 1)
	if s.bar != nil {
		s.status.Store(s.describe(done, total, note))
		s.bar.SetTotal(int64(total), false)
		s.bar.SetCurrent(int64(done))
	} else if tenths := 10 * done / total; tenths > s.tenths && time.Since(s.printed) > quietSpell {
		s.tenths, s.printed = tenths, time.Now()
		fmt.Fprintf(c.out, "%s:%s\n", Printable(label), s.describe(done, total, note))
	}
}

// Stage returns a function that reports to Progress under one label.
func (c *Console) Stage(label string) func(done, total int) {
	return func(done, total int) { c.Progress(label, done, total, "") }
}

func (c *Console) begin(label string, done int) {
	c.end()
	s := &stage{label: label, start: time.Now(), printed: time.Now(), first: done}
	c.stage = s
	if c.bars == nil {
		fmt.Fprintln(c.out, Printable(label))
		return
	}
	s.status.Store("")
	s.bar = c.bars.AddBar(0, mpb.PrependDecorators(decor.Name(Printable(label))),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return s.status.Load().(string) })))
}

func (c *Console) end() {
	if c.stage != nil && c.stage.bar != nil {
		c.stage.bar.Abort(true)
	}
	c.stage = nil
}

func (s *stage) describe(done, total int, note string) string {
	text := fmt.Sprintf(" %d%%", 100*done/total)
	if note != "" {
		text += ", " + Printable(note)
	}
	if done > s.first {
		left := float64(time.Since(s.start)) * float64(max(total-done, 0)) / float64(done-s.first)
		text += fmt.Sprintf(", %s left", time.Duration(left).Round(time.Second))
	}
	return text
}

// Close takes the bar down, so that results can follow. Later calls print plain lines.
func (c *Console) Close() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.end()
	if c.bars != nil {
		c.bars.Wait()
		c.bars = nil
	}
}
