package dxbc

import (
	"crypto/md5"
	"sync"
)

// Hash is the HASH part, by which debuggers match a shader with its PDB. The digest
// is the MD5 of DXIL's bitcode or, with HashIncludesSource, of ILDB's.
type Hash struct {
	Flags  HashFlags
	Digest Derived[Digest]
}

// hasher gives the digest of each of a container's programs. A function is nil
// where there is no such program.
type hasher struct{ code, debug func() Digest }

func (c *Container) hasher() hasher {
	of := func(name string) func() Digest {
		if p := Find[*Program](c, name); p != nil {
			return sync.OnceValue(func() Digest { return md5.Sum(p.Bitcode) })
		}
		return nil
	}
	return hasher{of("DXIL"), of("ILDB")}
}

// resolve returns the digest to write. Where the hash includes sources that the
// container lacks, LLVM hashes DXIL, and any other value is as good.
func (h *Hash) resolve(programs hasher, log *ledger) Digest {
	const field = "the shader hash"
	withSource := h.Flags&HashIncludesSource != 0
	switch {
	case withSource && programs.debug != nil:
		return resolve(log, field, &h.Digest, programs.debug())
	case programs.code == nil:
		return h.Digest.Value
	case withSource:
		log = &ledger{policy: log.policy}
	}
	return resolve(log, field, &h.Digest, programs.code())
}

func (h *Hash) code(c *coder) {
	word(c, &h.Flags)
	if c.reading() {
		h.Digest = Derived[Digest]{Stated: true, At: c.offset + c.pos()}
		c.array(h.Digest.Value[:])
	} else {
		digest := h.resolve(c.programs, c.log)
		c.array(digest[:])
	}
}
