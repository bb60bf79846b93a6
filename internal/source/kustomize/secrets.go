package kustomize

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// shortestSecret keeps a value such as 1 from being struck out of every word of a message.
const shortestSecret = 4

// A layerFile is a kustomization as the build has read it.
type layerFile struct {
	dir string
	types.Kustomization
}

// withoutSecrets strikes the data of Secrets out of an error, in which kustomize may quote a generator's input or a whole patch.
func (v *view) withoutSecrets(message string) string {
	message = byteList.ReplaceAllString(message, "***")
	var words []string
	for _, l := range v.layers {
		for _, text := range v.secretsOf(l) {
			words = append(words, strings.Fields(text)...)
		}
	}
	slices.SortFunc(words, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, word := range words {
		if len(word) >= shortestSecret {
			message = strings.ReplaceAll(message, word, "***")
		}
	}
	return message
}

func (v *view) secretsOf(l layerFile) []string {
	textOf := func(name string) string {
		if _, data, ok := v.readForGraph(filepath.ToSlash(within(l.dir, name))); ok && name != "" {
			return manifest.Decode(data)
		}
		return ""
	}
	var secrets []string
	for _, generator := range l.SecretGenerator {
		secrets = append(secrets, generator.LiteralSources...)
		for _, name := range append(slices.Clip(generator.EnvSources), generator.EnvSource) {
			secrets = append(secrets, textOf(name))
		}
	}
	patches := slices.Concat(l.Patches, l.PatchesJson6902) //nolint:staticcheck // deprecated, and still in use
	for _, patch := range l.PatchesStrategicMerge {        //nolint:staticcheck // as above
		patches = append(patches, types.Patch{Patch: string(patch), Path: string(patch)})
	}
	for _, patch := range patches {
		// One that is quoted may not parse, so all of it goes.
		text := patch.Patch + "\n" + textOf(patch.Path)
		if patch.Target != nil && patch.Target.Kind == "Secret" || secretKind.MatchString(text) {
			secrets = append(secrets, strings.NewReplacer(`"`, " ", `\`, " ").Replace(text))
		}
	}
	return secrets
}

var (
	secretKind = regexp.MustCompile(`\bkind\W{1,4}Secret\b`)
	// byteList is how kustomize spells out a line of an env file that is not UTF-8.
	byteList = regexp.MustCompile(`\[\d+( \d+){3,}\]`)
)
