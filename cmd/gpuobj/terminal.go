package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/gpuobj/gpuobj/container/source"
)

// isScreen reports whether a file is a terminal that takes escape sequences.
func isScreen(f *os.File) bool {
	return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" && enableEscapes(f)
}

// style is the parameter of a terminal's escape sequence for colours.
type style string

const (
	plain   style = ""
	bold    style = "1"
	faint   style = "2"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	blue    style = "34"
	magenta style = "35"
	cyan    style = "36"
)

// page is text for a person to read.
type page struct {
	out      []byte
	onScreen bool
	colour   bool
	width    int
}

// newPage returns an empty page that suits a command's output.
func newPage(output string) page {
	const usualWidth = 100
	p := page{width: usualWidth}
	if isStandard(output) && isScreen(os.Stdout) {
		p.onScreen, p.colour = true, os.Getenv("NO_COLOR") == ""
		if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
			p.width = width
		}
	}
	return p
}

// put appends text, which may come from an input and so is made printable.
func (p *page) put(s style, text string) {
	if text = source.Printable(text); p.colour && s != plain && text != "" {
		text = "\x1b[" + string(s) + "m" + text + "\x1b[m"
	}
	p.out = append(p.out, text...)
}

func (p *page) pad(n int) { p.out = append(p.out, strings.Repeat(" ", max(n, 0))...) }

func (p *page) end() { p.out = append(p.out, '\n') }

func (p *page) line(s style, text string) {
	p.put(s, text)
	p.end()
}

// progress is a line on the terminal that counts files, once they take long enough to wonder.
type progress struct {
	total        int // 0 if there is no such line
	due          time.Time
	shown        bool
	sharesScreen bool // the output goes to the terminal too
}

func newProgress(total int, out io.Writer) *progress {
	const patience = 250 * time.Millisecond
	if total < 2 || !isScreen(os.Stderr) {
		return &progress{}
	}
	if info, err := os.Stdout.Stat(); out == os.Stdout && err == nil && info.Mode().Type() == fs.ModeNamedPipe {
		return &progress{} // the next program may be writing to the terminal
	}
	return &progress{total: total, due: time.Now().Add(patience), sharesScreen: out == os.Stdout && isScreen(os.Stdout)}
}

func (p *progress) show(done int, path string) {
	const interval = 50 * time.Millisecond
	if p.total == 0 || time.Now().Before(p.due) {
		return
	}
	p.due, p.shown = time.Now().Add(interval), true
	// With wrapping off, a long path cannot spill onto a line that clear would miss.
	fmt.Fprintf(os.Stderr, "\r\x1b[K\x1b[?7l%d/%d %s\x1b[?7h\r", done, p.total, source.Printable(path))
}

func (p *progress) clear() {
	if p.shown {
		fmt.Fprint(os.Stderr, "\x1b[K")
	}
	p.shown = false
}
