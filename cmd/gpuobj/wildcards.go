package main

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// appendFiles appends the arguments that name files. Windows's shells leave their wildcards to the program.
func appendFiles(list []string, args ...string) []string {
	if runtime.GOOS != "windows" {
		return append(list, args...)
	}
	for _, arg := range args {
		list = append(list, expandWildcards(arg)...)
	}
	return list
}

// expandWildcards follows Windows, where filepath.Glob does not: * and ? count only in a path's
// last part, case is ignored, and brackets are plain. What matches nothing stays as it is.
func expandWildcards(path string) (matches []string) {
	folder, pattern := filepath.Split(path)
	if !strings.ContainsAny(pattern, "*?") {
		return []string{path}
	}
	pattern = strings.ReplaceAll(strings.ToLower(pattern), "[", "[[]")
	entries, _ := os.ReadDir(cmp.Or(folder, ".")) // opening the path will report a missing folder
	for _, entry := range entries {
		if ok, _ := filepath.Match(pattern, strings.ToLower(entry.Name())); !ok {
			continue
		}
		match := folder + entry.Name()
		if match[0] == '-' { // or it would be taken for a flag
			match = "." + string(filepath.Separator) + match
		}
		matches = append(matches, match)
	}
	if matches == nil {
		return []string{path}
	}
	return matches
}
