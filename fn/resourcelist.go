package fn

import (
	"errors"
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
	"github.com/karpenter-render/karpenter-render/internal/manifest"
)

// A resourceList is the orchestrator's request.
type resourceList struct {
	// shell is the list without its items.
	shell    *manifest.Object
	items    []*manifest.Object
	settings config.Layer
}

// readResourceList returns a nil list if there is none to answer.
func readResourceList(data []byte) (*resourceList, finding.List, error) {
	if len(data) > manifest.MaxInput {
		return nil, finding.List{manifest.InputTooLarge("stdin")}, nil
	}
	shell, items, isList := manifest.ParseList("stdin", data)
	if shell.Problem != nil {
		return nil, finding.List{*shell.Problem}, nil
	}
	if shell.Kind() != kio.ResourceListKind || !isList && shell.Root.Get("items") != nil {
		return nil, nil, errors.New("stdin holds no ResourceList; to render plain manifests, run: karpenter-render render - --version VERSION")
	}
	list := &resourceList{shell: shell, items: items}
	for _, o := range items {
		locate(o)
	}
	n := shell.Root.Get("functionConfig")
	if n.Empty() {
		return list, nil, nil
	}
	functionConfig := manifest.New(n.Clone())
	locate(functionConfig)
	settings, findings := config.FromObject(functionConfig)
	list.settings = settings
	return list, findings, nil
}

// answer prints the list with other items, and the findings as its results.
func (l *resourceList) answer(items []*manifest.Object, findings finding.List) (string, error) {
	text := "apiVersion: " + kio.ResourceListAPIVersion + "\nkind: " + kio.ResourceListKind + "\n"
	printed, err := manifest.PrintItems(items)
	if err != nil {
		return "", err
	}
	if printed == "" {
		text += "items: []\n"
	} else {
		text += "items:\n" + printed
	}
	if n := l.shell.Root.Get("functionConfig"); n.Exists() {
		if printed, err = manifest.NewMap(n.Bare()).YAML(); err != nil {
			return "", fmt.Errorf("the functionConfig: %w", err)
		}
		text += printed
	}
	if len(findings) == 0 {
		return text, nil
	}
	encoded, err := yaml.Marshal(map[string]framework.Results{"results": l.results(findings)})
	return text + string(encoded), err
}

func (l *resourceList) results(findings finding.List) framework.Results {
	results := make(framework.Results, len(findings))
	for i, f := range findings {
		r := &framework.Result{
			Message:  fmt.Sprintf("%s: %s Fix: %s", f.Code, f.Message, f.Fix),
			Severity: framework.Severity(f.Severity),
			Tags:     map[string]string{"code": string(f.Code), "impact": string(f.Impact)},
		}
		if f.Resource.Kind != "" {
			r.ResourceRef = &yaml.ResourceIdentifier{
				TypeMeta: yaml.TypeMeta{APIVersion: f.Resource.APIVersion, Kind: f.Resource.Kind},
				NameMeta: yaml.NameMeta{Name: f.Resource.Name, Namespace: f.Resource.Namespace},
			}
			if f.Field != "" {
				r.Field = &framework.Field{Path: f.Field}
			}
		}
		if f.File != "" && f.File != "stdin" {
			r.File = &framework.File{Path: f.File}
		}
		results[i] = r
	}
	return results
}
