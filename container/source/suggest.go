package source

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// maxSuggested is the length past which a name is no slip of the finger.
const maxSuggested = 100

// Suggest returns "; did you mean X?" for the known name nearest to a mistyped
// one, or "" if none is near. Of equally near names it takes the first in sorted order.
func Suggest(typed string, known iter.Seq[string]) string {
	if len(typed) > maxSuggested {
		return ""
	}
	best, least := "", utf8.RuneCountInString(typed)/3+1
	for name := range known {
		distance := levenshtein.ComputeDistance(strings.ToLower(typed), strings.ToLower(name))
		if distance < least || distance == least && (best == "" || name < best) {
			best, least = name, distance
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + best + "?"
}
