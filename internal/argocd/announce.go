package argocd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/karpenter-render/karpenter-render/internal/config"
)

// An Announcement describes a parameter to Argo CD's UI. It has the JSON form of
// ParameterAnnouncement in reposerver/apiclient, which this module cannot import.
type Announcement struct {
	Name           string `json:"name"`
	Title          string `json:"title"`
	Tooltip        string `json:"tooltip"`
	ItemType       string `json:"itemType"`
	CollectionType string `json:"collectionType"`
	// Default is only shown: Argo CD does not send it back.
	Default string `json:"string,omitempty"`
}

// Defaults are the options that differ under Argo CD, where annotations are the only way to show a warning.
func Defaults() config.Layer {
	return config.Layer{}.With("annotate", "true")
}

// Announcements lists the render's options, then the native ones, those for the source in dir first.
func Announcements(dir string) []Announcement {
	var own, native []Announcement
	for _, option := range config.Table() {
		a := Announcement{
			Name: option.Name, Title: option.Name, Tooltip: option.Help,
			ItemType: "string", CollectionType: stringShape, Default: option.Default,
		}
		switch option.Type {
		case config.Bool:
			a.ItemType = "boolean"
		case config.Int:
			a.ItemType = "number"
		case config.List:
			a.CollectionType = arrayShape
		}
		for _, setting := range Defaults() {
			if setting.Name == a.Name {
				a.Default = setting.Value
			}
		}
		own = append(own, a)
	}
	for _, option := range new(Parameters).table() {
		a := Announcement{Name: option.name, Title: option.name, Tooltip: option.help, ItemType: "string", CollectionType: option.shape}
		if option.boolean {
			a.ItemType, a.Default = "boolean", "false"
		}
		if option.shape != "" {
			native = append(native, a)
		}
	}

	prefix := detect(dir) + "."
	rank := func(a Announcement) int {
		if strings.HasPrefix(a.Name, prefix) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(native, func(a, b Announcement) int { return cmp.Compare(rank(a), rank(b)) })
	return append(own, native...)
}
