package hsaco

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
)

// NotChecked lists what Check leaves out.
func NotChecked() []string {
	return []string{
		"wait counts, hazards, and whether the code stays inside its LDS, scratch and arguments",
		"registers that the code picks at run time, or uses in functions that it calls indirectly",
		"whether .sgpr_count includes vcc, where the descriptor grants enough",
		"the YAML metadata of version 2, and PAL's registers other than the count of VGPRs",
	}
}

type checker struct {
	container.Findings
	*reader
	noteAt int
}

// Check lists where a code object's descriptors, metadata and code contradict each other.
// Metadata has no fixed places, so a finding in it has the offset of its note section.
func Check(data []byte) container.Findings {
	var c checker
	var l *linker
	file, err := elfobj.Parse(data)
	if err == nil {
		c.reader, l, err = readAndPlan(file)
	}
	if err != nil {
		c.Damage("ELF", 0, err)
		return c.Findings
	}
	if notes := file.Section(".note"); notes != nil {
		c.noteAt = int(notes.Offset)
	}
	c.metadata(l)
	spans := map[*Function]*span{}
	for _, s := range slices.Concat(c.spans...) {
		spans[s.function] = s
	}
	for _, k := range l.kernels {
		if s := spans[&k.Function]; s != nil {
			c.kernel(l, k, s)
		}
	}
	return c.Findings
}

func (c *checker) offsetOf(s *span) int { return int(c.file.Sections[s.section].Offset + s.start) }

func (c *checker) metadata(l *linker) {
	o := c.object
	for _, n := range c.notes() {
		if n.isMetadata() && n.Desc != nil {
			_, err := ParseMetadata(n.Desc)
			c.Damage("Metadata", c.noteAt, err)
		}
	}
	for _, f := range l.targetFaults() {
		at := c.noteAt
		if f.rule == "structure" {
			at = 0
		}
		c.Add(f.finding(f.field, at))
	}
	for _, entry := range o.Metadata.Get(kernelsKey).Items {
		if symbol := entry.Get(".symbol").Text; l.named(symbol) == nil || l.named(strings.TrimSuffix(symbol, descriptorSuffix)) == nil {
			c.Addf("metadata", "Metadata["+kernelsKey+"]", c.noteAt, "the kernel %s is listed, but not defined", strconv.Quote(symbol))
		}
	}
	for _, s := range slices.Concat(c.spans...) {
		if name, ok := strings.CutSuffix(s.Name, descriptorSuffix); ok && s.variable != nil &&
			l.named(name) != nil && len(s.variable.Content) == descriptorSize {
			c.Addf("descriptor", "Variables["+s.Name+"]", c.offsetOf(s)+entryAt,
				"the descriptor does not lead to the start of %s", name)
		}
	}
	if err := l.checkPALEntries(); err != nil {
		c.Addf("metadata", "Metadata", c.noteAt, "%v", err)
	}
}

// kernelChecker compares what is said of one kernel.
type kernelChecker struct {
	*checker
	k            *kernel
	path         string
	descriptorAt int
}

func (c *checker) kernel(l *linker, k *kernel, s *span) {
	kc := kernelChecker{c, k, "Kernels[" + k.Name + "].", c.offsetOf(s)}
	if s.descriptor != nil {
		kc.descriptorAt = c.offsetOf(s.descriptor)
		kc.aligned(s.descriptor, "DescriptorSymbol.Align", descriptorAlign)
	}
	kc.aligned(s, "Align", kernelAlign)
	// Where a descriptor's field is stated the linker looks no further, but the counts must hold too.
	fault := l.checkKernel(k)
	if fault == nil && k.Metadata.Has(".vgpr_count") {
		fault = k.checkVGPRCount()
	}
	if fault == nil && k.Metadata.Has(".sgpr_count") {
		// The hardware does not go by this count, and hand-written kernels that work leave vcc out of it.
		fault = tooFew(k.usage.SGPRs, "SGPRs", k.sgprs, ".sgpr_count")
	}
	if short, ok := errors.AsType[*shortfall](fault); ok {
		name, at := kc.locate(short.by)
		c.Add(container.Measure("registers", "the number of "+short.what+" in", name, at, short.granted, "the code needs", short.needed))
	}
	if err := k.checkMetadataKeys(); err != nil {
		c.Addf("metadata", kc.path+"Metadata", c.noteAt, "%v", err)
	}
	if err := k.checkPreload(); err != nil {
		c.Addf("descriptor", kc.path+"Code", c.offsetOf(s), "%v", err)
	}
	if s.descriptor != nil && len(k.Metadata.Items) > 0 {
		for _, f := range k.faults() {
			c.Add(f.finding(kc.locate(f.field)))
		}
	}
}

func (c kernelChecker) aligned(s *span, key string, align uint64) {
	if at := c.file.Sections[s.section].Address + s.start; at%align != 0 {
		c.Add(container.Mismatch("descriptor", c.path+key, c.offsetOf(s), at&-at, "the hardware needs", align))
	}
}

// locate returns the path and offset of a descriptor's field, or of a key of the metadata.
func (c kernelChecker) locate(name string) (path string, offset int) {
	if f, err := c.k.form.field(name); err == nil {
		return c.path + "Descriptor." + name, c.descriptorAt + int(f.at+f.shift/8)
	} else if strings.HasPrefix(name, ".") {
		return c.path + "Metadata" + name, c.noteAt
	}
	return name + " of " + c.k.Name, c.noteAt
}
