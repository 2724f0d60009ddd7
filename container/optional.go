package container

// Or returns a value that is stated, or else the one that applies when none is.
func Or[T any](stated *T, otherwise T) T {
	if stated != nil {
		return *stated
	}
	return otherwise
}
