package exectest

import (
	"fmt"
	"strings"
	"testing"
)

// Hundreds of edges meet in one block here, or as many masks of waiting lanes are held at once.
func TestLongChains(t *testing.T) {
	const links, lanes, stride = 600, 32, 22 // the last lanes match no link
	each := func(link string) (text string) {
		for i := range links {
			text += strings.ReplaceAll(link, "#", fmt.Sprint(i)) + "\n"
		}
		return text
	}
	for name, c := range map[string]struct {
		before, link, after string
		want                func(x uint32) uint32
	}{
		"else ifs": {"", "if (x == #) { seen[id] = x; y = x * #; } else ", "y = 7;", func(x uint32) uint32 {
			return ifLinked(x < links, x*x)
		}},
		"cases that fall through": {"switch (x) {", "case #: y = y * 3 + #;", "break; default: y = 7; }", func(x uint32) (y uint32) {
			for i := x; i < links; i++ {
				y = y*3 + i
			}
			return ifLinked(x < links, y)
		}},
		"cases that become selects": {"for (uint i = 0; i < x % 3; i++) switch (x) {", "case #: y += #; if (y & 1) continue; y += 3; break;", "}",
			func(x uint32) (y uint32) {
				for i := uint32(0); i < x%3 && x < links; i++ {
					y += x + 3*(^(y+x)&1)
				}
				return y
			}},
		"values that are dead at each exit": {each("uint v# = seen[id] + x * #; seen[id] = 0;"), "if (x == #) { results[id] = v#; seen[id] = x; return; }",
			"y = 7;" + each("y += v# - x * #;"), func(x uint32) uint32 { return ifLinked(x < links, x*x) }},
		"exits from a loop": {"y = 7; for (uint i = 0; i < 3 + seen[id]; i++) {", "if (x == #) if (i == id % 3) { seen[id] = x; y = i + #; break; }", "}",
			func(x uint32) uint32 { return ifLinked(x < links, x/stride%3+x) }},
	} {
		source := fmt.Sprintf(`RWStructuredBuffer<uint> results, seen;
			[numthreads(%d, 1, 1)] void main(uint id : SV_GroupIndex) {
				uint x = id * %d, y = 0;
				%s
				results[id] = y;
				seen[id] = x;
			}`, lanes, stride, c.before+each(c.link)+c.after)
		xs := generate(lanes, func(id int) uint32 { return uint32(id) * stride })
		want := generate(lanes, func(id int) uint32 { return c.want(xs[id]) })
		t.Run(name, func(t *testing.T) {
			forTargets(t, func(t *testing.T, tg target) {
				runShader(t, tg, []byte(source), shaderCase([3]int{}, output(want), changed(make([]uint32, lanes), xs)))
			})
		})
	}
}

func ifLinked(linked bool, y uint32) uint32 {
	if linked {
		return y
	}
	return 7
}
