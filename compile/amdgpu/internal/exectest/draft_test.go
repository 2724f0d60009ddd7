package exectest

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// draft is the text of a random program, and the source of its choices.
type draft struct {
	*rand.Rand
	text strings.Builder
}

func (d *draft) chance(oneIn int) bool { return d.IntN(oneIn) == 0 }

func (d *draft) line(format string, args ...any) { fmt.Fprintf(&d.text, format+"\n", args...) }

func pick[T any](r interface{ IntN(n int) int }, from []T) T { return from[r.IntN(len(from))] }
