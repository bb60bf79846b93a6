package karpenter

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"text/template"

	v1 "sigs.k8s.io/karpenter/pkg/apis/v1"
)

// data holds the template of the objects, and the recordings.
const data = "../../internal/plan/testdata/karpenter"

// slots fill in the template. An empty one takes its default.
type slots map[string]string

// An edit is one line of edits.jsonl.
type edit struct {
	Base slots `json:"base,omitempty"`
	Edit slots `json:"edit"`
	// Open says that another account, or other pods, could give another result.
	Open bool `json:"open,omitempty"`
	// Drifted is none, some or all of the nodes, or refused.
	Drifted string `json:"drifted"`
}

// An object is one line of objects.jsonl.
type object struct {
	Slots   slots  `json:"slots"`
	Problem string `json:"problem,omitempty"`
}

func TestRecord(t *testing.T) {
	w := newWorld(t)
	var edits []edit
	for i, e := range append(ownEdits(), generatedEdits()...) {
		var err error
		if e.Drifted, err = w.newCluster(t, fmt.Sprint("edit-", i)).try(e); err == nil {
			edits = append(edits, e)
		} else if i < len(ownEdits()) {
			t.Errorf("the base %v is of no use: %v", e.Base, err)
		}
	}
	record(t, "edits.jsonl", edits)

	var objects []object
	for i, s := range append(ownObjects(), generatedObjects()...) {
		o := object{Slots: s}
		if err := w.newCluster(t, fmt.Sprint("object-", i)).use(s); errors.Is(err, errRefused) {
			o.Problem = errRefused.Error()
		} else if err != nil {
			o.Problem = err.Error()
		}
		objects = append(objects, o)
	}
	record(t, "objects.jsonl", objects)
}

func (c *cluster) documents(layers ...slots) string {
	all := slots{"name": c.name}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	objects, err := template.ParseFiles(filepath.Join(data, "objects.yaml.tmpl"))
	check(c.t, err)
	var text strings.Builder
	check(c.t, objects.Option("missingkey=zero").Execute(&text, all))
	return text.String()
}

// start applies objects and launches nodes from them. It returns what keeps Karpenter from doing that.
func (c *cluster) start(s slots, selectors func() []map[string]string) ([]*v1.NodeClaim, error) {
	if err := c.apply(c.documents(s)); err != nil {
		return nil, err
	}
	if err := c.reconcile(); err != nil {
		return nil, err
	}
	claims := c.launch(selectors()...)
	switch {
	case len(claims) == 0:
		return nil, errors.New("no node is launched")
	case c.drifted(claims) != "none":
		return nil, errors.New("a new node drifts at once")
	}
	return claims, nil
}

func (c *cluster) use(s slots) error {
	if _, err := c.start(s, func() []map[string]string { return []map[string]string{nil} }); err != nil {
		return err
	}
	if _, err := c.pool().GetAllowedDisruptionsByReason(c.aws.Clock, 10, v1.DisruptionReasonDrifted); err != nil {
		return errors.New("a budget does not parse")
	}
	return nil
}

// try returns an error if the base gives no nodes to edit.
func (c *cluster) try(e edit) (drifted string, err error) {
	claims, err := c.start(e.Base, c.everyKind)
	if err != nil {
		return "", err
	}
	if err := c.apply(c.documents(e.Base, e.Edit)); errors.Is(err, errRefused) {
		return "refused", nil
	} else if err != nil {
		return "", err
	}
	// Nodes drift whether or not the new objects are ready.
	_ = c.reconcile()
	if e.Edit["noClass"] != "" {
		check(c.t, c.memory.Delete(c.ctx, c.class()))
	}
	return c.drifted(claims), nil
}

func record[T edit | object](t *testing.T, name string, lines []T) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, line := range lines {
		check(t, encoder.Encode(line))
	}
	check(t, os.WriteFile(filepath.Join(data, name), text.Bytes(), 0o600))
}
