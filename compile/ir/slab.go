package ir

// slab hands out memory in batches, which costs far less than one allocation each.
type slab[T any] struct {
	free  []T
	batch int
}

const maxBatch = 512

// many returns n zeroed items. Appending to them never reaches a neighbour.
func (s *slab[T]) many(n int) []T {
	if n > len(s.free) {
		s.batch = min(2*s.batch+32, maxBatch)
		s.free = make([]T, max(n, s.batch))
	}
	items := s.free[:n:n]
	s.free = s.free[n:]
	return items
}

func (s *slab[T]) one() *T { return &s.many(1)[0] }
