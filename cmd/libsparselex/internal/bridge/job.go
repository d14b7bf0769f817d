package bridge

import (
	"context"
	"encoding/json"
	"runtime"
	"sync/atomic"
	"time"
)

// Job is work in the background, so that its caller can handle signals. It may use the caller's memory until End returns.
type Job struct {
	cancel   context.CancelFunc
	done     chan struct{}
	reply    Reply
	progress atomic.Pointer[step]
	pinned   runtime.Pinner // the reply's arrays, which the caller copies
}

type step struct {
	Label string `json:"label"`
	Done  int    `json:"done"`
	Total int    `json:"total"`
}

func start(answer func(context.Context, *Job) Reply) *Job {
	ctx, cancel := context.WithCancel(context.Background())
	j := &Job{cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(j.done)
		j.reply = answer(ctx, j)
		j.reply.Result = j.export(j.reply.Result)
	}()
	return j
}

func (j *Job) report(language, stage string, done, total int) {
	if language != "" {
		stage = language + ": " + stage
	}
	j.progress.Store(&step{stage, done, total})
}

// News waits for the job, but no longer than patience. It returns JSON with the progress and, if the job has finished, the reply.
func (j *Job) News(patience time.Duration) (text []byte, isLast bool) {
	var news struct {
		Progress *step  `json:"progress"`
		Reply    *Reply `json:"reply"`
	}
	select {
	case <-j.done:
		news.Reply = &j.reply
	case <-time.After(patience):
	}
	news.Progress = j.progress.Load()
	text, err := json.Marshal(news)
	if err != nil { // a figure is not finite
		j.reply = Reply{Error: err.Error()}
		return j.News(patience)
	}
	return text, news.Reply != nil
}

// End stops the job, and waits for it.
func (j *Job) End() {
	j.cancel()
	<-j.done
	j.pinned.Unpin()
}
