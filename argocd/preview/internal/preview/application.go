package preview

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v2/util/argo"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// An application has its sources apart, since they may hold more than Argo CD 2.14's types do.
type application struct {
	v1alpha1.Application
	sources []source
}

// readApplications returns the Applications in a file, or in stdin for "-".
func readApplications(file string, in io.Reader) ([]application, error) {
	if file != "-" {
		f, err := os.Open(file)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		in = f
	}
	decoder := yaml.NewYAMLOrJSONDecoder(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), 4096)
	var apps []application
	for {
		var document json.RawMessage
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			apps, err = appendApplications(apps, document)
		}
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", file, err)
		}
	}
	if len(apps) == 0 {
		return nil, fmt.Errorf("%s holds no Application", file)
	}
	return apps, nil
}

// appendApplications also looks inside kubectl's List and the argocd CLI's bare array.
func appendApplications(apps []application, document json.RawMessage) ([]application, error) {
	if len(document) == 0 {
		return apps, nil
	}
	var head struct {
		Kind  string            `json:"kind"`
		Items []json.RawMessage `json:"items"`
		Spec  struct {
			Destination json.RawMessage `json:"destination"`
		} `json:"spec"`
	}
	if json.Unmarshal(document, &head.Items) != nil && json.Unmarshal(document, &head) != nil {
		return nil, errors.New("a document is not a Kubernetes object")
	}
	switch {
	case head.Kind == "ApplicationSet":
		return nil, errors.New("an ApplicationSet is a template: preview what `argocd appset generate FILE -o yaml` prints")
	// The argocd CLI prints an Application without its kind.
	case head.Kind == "Application", head.Kind == "" && head.Spec.Destination != nil:
		app, err := decodeApplication(document)
		return append(apps, app), err
	}
	for _, item := range head.Items {
		var err error
		if apps, err = appendApplications(apps, item); err != nil {
			return nil, err
		}
	}
	return apps, nil
}

func decodeApplication(document json.RawMessage) (app application, err error) {
	var raw struct {
		Spec json.RawMessage `json:"spec"`
	}
	if err := errors.Join(json.Unmarshal(document, &app.Application), json.Unmarshal(document, &raw)); err != nil {
		return app, err
	}
	if app.sources, err = readSources(raw.Spec); err != nil {
		return app, fmt.Errorf("application %s: %w", app.Name, err)
	}
	return app, nil
}

// chooseSources returns the sources to render, as the application controller would send them.
func chooseSources(app application, position int, revision string) ([]source, error) {
	sources := slices.Clone(app.sources)
	if position < 0 || position > len(sources) {
		return nil, fmt.Errorf("--source is %d, but the app has %d", position, len(sources))
	}
	if position > 0 {
		sources = sources[position-1 : position]
	}
	sources = slices.DeleteFunc(sources, func(s source) bool {
		return s.IsRef() && s.Path == "" && s.Chart == ""
	})
	if len(sources) == 0 {
		return nil, errors.New("there is no source to render")
	}
	for i := range sources {
		argo.NormalizeSource(&sources[i].ApplicationSource)
		if revision == "" {
			continue
		}
		if sources[i].RepoURL != sources[0].RepoURL {
			return nil, errors.New("the sources are in several repositories: say with --source which one --revision is for")
		}
		sources[i].TargetRevision = revision
	}
	return sources, nil
}
