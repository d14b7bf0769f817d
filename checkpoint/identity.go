package checkpoint

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/option"
)

const (
	stream = "a pipe, which cannot be compared"
	free   = "*" // no work so far depends on it, so the next run may differ
)

// Identity describes each setting and input that a run's result depends on, by the name that a user knows it by.
type Identity map[string]string

// NewIdentity returns one that holds only its version.
func NewIdentity() Identity { return Identity{versionName: "2"} }

// With adds name, value, name, value and so on, and returns id.
func (id Identity) With(pairs ...any) Identity {
	for pair := range slices.Chunk(pairs, 2) {
		id[pair[0].(string)] = fmt.Sprint(pair[1])
	}
	return id
}

// AddFile records a file by its content, so that it may move. An empty path is passed over.
func (id Identity) AddFile(name, path string) error { return id.AddLargeFile(name, path, 1) }

// AddLargeFile is AddFile on so many threads.
func (id Identity) AddLargeFile(name, path string, threads int) error {
	if path == "" {
		return nil
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		id[name] = stream
		return err
	}
	sum, err := files.SumFile(path, threads)
	id.addSum(name, sum)
	return err
}

// AddContent records data in memory, as AddFile would record the file that content writes.
func (id Identity) AddContent(name string, content func(io.Writer) error) {
	id.addSum(name, files.SumOf(content))
}

// AddValue records a value that is too long to show.
func (id Identity) AddValue(name string, value any) {
	id.AddContent(name, func(w io.Writer) error {
		_, err := fmt.Fprint(w, value)
		return err
	})
}

func (id Identity) addSum(name string, sum files.Sum) {
	id[name] = fmt.Sprintf("%d bytes with crc32c %08x", sum.Size, sum.CRC)
}

// Match names every way in which the run now differs from id, the run that wrote path.
// A setting that is absent counts as zero, so a run from before an option came is one that does not use it.
func (id Identity) Match(now Identity, path string) error {
	if id[versionName] == "" {
		id = id.upgraded(now)
	}
	names := slices.Concat(slices.Collect(maps.Keys(id)), slices.Collect(maps.Keys(now)))
	slices.Sort(names)
	var differences []string
	for _, name := range slices.Compact(names) {
		if before, after := id[name], now[name]; before != free && (!same(before, after) || after == stream) {
			differences = append(differences, fmt.Sprintf("%s was %s and is now %s", spelled(name), cmp.Or(before, "absent"), cmp.Or(after, "absent")))
		}
	}
	if differences == nil {
		return nil
	}
	return option.Errorf("cannot resume %s: %s; repeat the first command, or leave out {resume} to start again", path, strings.Join(differences, "; "))
}

// storedOption matches an option in a stored name, such as "--vectors for es".
var storedOption = regexp.MustCompile(`--[a-z0-9-]+`)

func spelled(name string) string {
	return storedOption.ReplaceAllStringFunc(name, func(found string) string { return option.Name(found[2:]).String() })
}

func same(before, after string) bool {
	zeros := []string{"", "0", "false", "[]"}
	return before == after || slices.Contains(zeros, before) && slices.Contains(zeros, after)
}
