package job

import (
	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/model"
)

// ResumedRun returns the settings of the run, finished or not, that is to be resumed, or nil.
func ResumedRun(output string, build model.BuildOptions) checkpoint.Identity {
	if !build.Resume || output == "" {
		return nil
	}
	run := checkpoint.RunIn(checkpoint.Folder(output))
	if finished, err := model.Open(output); err == nil && run == nil && !build.Force {
		return finished.Run
	}
	return run
}
