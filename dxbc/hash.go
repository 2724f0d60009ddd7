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

// resolve returns the digest to write. One that includes the source is never a mismatch:
// DXC hashes the module before it takes out a root signature or subobjects, which leaves
// no trace in ILDB. Where there is no ILDB, LLVM hashes DXIL.
func (h *Hash) resolve(programs hasher, log *ledger) Digest {
	digest := programs.code
	if h.Flags&HashIncludesSource != 0 {
		if log = (&ledger{policy: log.policy}); programs.debug != nil {
			digest = programs.debug
		}
	}
	if digest == nil {
		return h.Digest.Value
	}
	return resolve(log, "the shader hash", &h.Digest, digest())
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
