package cluster

import (
	"path"
	"slices"
	"strings"
)

// Nearest returns the candidates whose files have the most leading folders in common with a file,
// then those in the very same folder, and then those with the most names in common anywhere in
// their paths, as pools/prod and classes/prod have.
func Nearest[T any](file string, candidates []T, fileOf func(T) string) []T {
	if len(candidates) < 2 {
		return candidates
	}
	var nearest []T
	var best []int
	for _, candidate := range candidates {
		score := closeness(file, fileOf(candidate))
		switch order := slices.Compare(score, best); {
		case order > 0:
			nearest, best = []T{candidate}, score
		case order == 0:
			nearest = append(nearest, candidate)
		}
	}
	return nearest
}

// AsNear reports whether two files are as near to a third by their folders, whatever their names.
func AsNear(file, a, b string) bool {
	return slices.Equal(closeness(file, a)[:2], closeness(file, b)[:2])
}

func closeness(a, b string) []int {
	from, to := segments(a), segments(b)
	leading, sameFolder, shared := 0, 0, 0
	for leading < min(len(from), len(to))-1 && from[leading] == to[leading] {
		leading++
	}
	if leading == len(from)-1 && leading == len(to)-1 {
		sameFolder = 1
	}
	for _, name := range to {
		if slices.ContainsFunc(from, func(other string) bool { return stem(other) == stem(name) }) {
			shared++
		}
	}
	return []int{leading, sameFolder, shared}
}

func segments(file string) []string {
	return strings.FieldsFunc(file, func(r rune) bool { return r == '/' || r == '\\' })
}

func stem(name string) string {
	return strings.TrimSuffix(name, path.Ext(name))
}

// IsWithin reports whether a path is a folder or lies below it. Both are relative to the working folder.
func IsWithin(folder, file string) bool {
	if strings.Trim(folder, "./") == "" {
		return strings.Count(folder+"/", "../") >= strings.Count(file+"/", "../")
	}
	return file == folder || strings.HasPrefix(file, folder+"/")
}
