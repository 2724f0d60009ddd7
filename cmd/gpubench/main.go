// Command gpubench times gpuobj beside whichever reference tools are on PATH, on inputs
// that it makes itself. docs/performance.md explains its tables.
//
//	go run ./cmd/gpubench [-shapes] [-only TEXT] [-runs N] [-gpuobj PROGRAM] [-keep FOLDER] [-profile FILE]
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"time"
)

func main() {
	if len(os.Args) > 1 && os.Args[1] == peakCommand {
		exit(printPeak(os.Args[2:]))
	}
	var b bench
	flag.StringVar(&b.gpuobj, "gpuobj", "", "time this `program`, and not a new build of the module")
	flag.IntVar(&b.runs, "runs", 9, "take the median of this `many` runs")
	flag.BoolVar(&b.shapes, "shapes", false, "measure growth and memory on inputs that repeat one small thing")
	flag.StringVar(&b.keep, "keep", "", "make the inputs in this `folder`, and leave them there")
	flag.StringVar(&b.only, "only", "", "run only the jobs whose name holds this `text`")
	profile := flag.String("profile", "", "time nothing, but write a CPU profile of the Go API to this `file`")
	if flag.Parse(); flag.NArg() > 0 || b.runs < 1 || b.shapes && *profile != "" {
		flag.Usage()
		os.Exit(2)
	}
	all := jobs()
	if b.shapes {
		all = nil
		for _, s := range shapes() {
			all = append(all, s.commands()...)
		}
	}
	b.jobs = named(all, b.only)
	exit(b.run(*profile))
}

func exit(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "gpubench:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

type bench struct {
	gpuobj, only, keep string
	runs               int
	shapes             bool
	jobs               []job
}

func (b *bench) run(profile string) error {
	if len(b.jobs) == 0 {
		return errors.New("no job has such a name")
	}
	scratch, err := os.MkdirTemp("", "gpubench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if b.gpuobj == "" {
		b.gpuobj = filepath.Join(scratch, "gpuobj.exe")
		build := exec.Command("go", "build", "-o", b.gpuobj, "github.com/gpuobj/gpuobj/cmd/gpuobj")
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("go build: %w\n%s", err, output)
		}
	}
	if b.gpuobj, err = filepath.Abs(b.gpuobj); err != nil {
		return err
	}
	scratch = cmp.Or(b.keep, scratch)
	small, large, tenfold := b.sample(scratch, 1), b.sample(scratch, 100), b.sample(scratch, 1000)
	if profile != "" {
		return b.profile(profile, small, large)
	}
	fmt.Printf("%s/%s, %d cores, %s; times in ms, the median of %d runs\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), b.runs)
	if b.shapes {
		return b.growShapes(scratch)
	}
	return errors.Join(b.compare("Small inputs", small), b.compare("Large inputs", large), b.grow(large, tenfold))
}

// compare prints each job's time as a process and through the Go API, and the reference's.
func (b *bench) compare(title string, s sample) error {
	printHeading(title + " | Input KB | gpuobj | Go API | Reference | Its time | Ratio")
	return printRows(b.jobs, func(j job) ([]string, error) {
		inputs, err := s.read(j.inputs())
		if err != nil {
			return nil, err
		}
		calls := []func() error{s.command(b.gpuobj, j.command), func() error { return j.api(inputs) }}
		tool, args, _ := strings.Cut(j.reference, " ")
		if _, err := exec.LookPath(tool); err == nil {
			if _, err := s.read(filesIn(args)); err != nil {
				return nil, err
			}
			calls = append(calls, s.command(tool, args))
		}
		times, err := medians(b.runs, calls...)
		if err != nil {
			return nil, err
		}
		row := []string{kilobytes(inputs[0]), milliseconds(times[0]), milliseconds(times[1]), "", "", ""}
		if len(times) > 2 {
			copy(row[3:], []string{tool, milliseconds(times[2]), ratio(times[2], times[0])})
		}
		return row, nil
	})
}

// named returns the jobs whose name holds some text.
func named(jobs []job, text string) []job {
	return slices.DeleteFunc(jobs, func(j job) bool { return !strings.Contains(j.name, text) })
}

func printHeading(columns string) {
	fmt.Printf("\n| %s |\n|---|%s\n", columns, strings.Repeat("--:|", strings.Count(columns, "|")))
}

// printRows prints a row of Markdown for each job. One that fails does not stop the rest.
func printRows(jobs []job, row func(job) ([]string, error)) (failures error) {
	for _, j := range jobs {
		if cells, err := row(j); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", j.name, err))
		} else {
			fmt.Printf("| %s | %s |\n", j.name, strings.Join(cells, " | "))
		}
	}
	return failures
}

func megabytes(size int) string {
	if size == 0 {
		return "not measured"
	}
	return strconv.Itoa((size + 5e5) / 1e6)
}

func kilobytes(data []byte) string        { return strconv.Itoa(len(data)/1000 + 1) }
func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f", d.Seconds()*1000) }
func ratio(a, b time.Duration) string     { return fmt.Sprintf("%.1fx", float64(a)/float64(b)) }

// profile gives every job the same share of a CPU profile.
func (b *bench) profile(path string, samples ...sample) error {
	var calls []func() error
	for _, s := range samples {
		for _, j := range b.jobs {
			inputs, err := s.read(j.inputs())
			if err != nil {
				return err
			}
			calls = append(calls, func() error { return j.api(inputs) })
		}
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := pprof.StartCPUProfile(file); err != nil {
		return err
	}
	defer pprof.StopCPUProfile()
	for _, call := range calls {
		for start := time.Now(); time.Since(start) < 400*time.Millisecond; {
			if err := call(); err != nil {
				return err
			}
		}
	}
	return nil
}
