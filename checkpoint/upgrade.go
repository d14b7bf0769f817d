package checkpoint

import (
	"maps"
	"regexp"
	"strings"
)

const versionName = "the version of this record"

// unrecorded matches what version 1 left out even when it was in use, and which therefore cannot be compared.
var unrecorded = regexp.MustCompile(`^(` + versionName + `|the word list of .*|--dictionary's word list|the list of atom names|the weighting of the lexicon for .*|` +
	`the number of pairs of texts|the corpus's fixed .*|--(seed|seconds|atom-l1|keep-unused|full-batches|least-gain|sums .*)|the limit set by --nonzeros)$`)

// upgraded rewrites an identity of version 1, which named each setting by hand, to be compared with now.
func (id Identity) upgraded(now Identity) Identity {
	if len(id) == 0 { // nothing is known of the run
		return id
	}
	id = maps.Clone(id)
	if kind, found := id["the kind of code"]; found && (kind != "" || id["the method"] == "") {
		id["the limit set by --nonzeros"], id["--nonzeros"] = id["--nonzeros"], ""
	}
	if sum, found := strings.CutPrefix(id["--initial"], "crc32c:"); found && strings.HasSuffix(now["--initial"], " "+sum) {
		id["--initial"] = now["--initial"]
	}
	for name, value := range now {
		if _, found := id[name]; !found && unrecorded.MatchString(name) {
			id[name] = value
		}
	}
	return id
}
