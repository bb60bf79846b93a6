//go:build unix

package main

import (
	"fmt"
	"slices"
	"strings"
)

// product stands for the binary under test in a command.
const product = "karpenter-render"

// A command is a command line without quoting, run in the folder of inputs.
type command struct {
	line  string
	stdin string // a file, if any
	dir   string // a subfolder to run in, if any
}

// A row is one piece of work with its target.
type row struct {
	name            string
	inputs          []func(dir string) error
	ours, yardstick command
	against         string
	// The output must hold want this many times, so that a run which skips its work cannot pass for a fast one.
	want     string
	times    int
	pairs    int
	maxRatio float64
	maxMiB   float64 // no limit if zero
	// cpu compares user and system time, and not the clock's.
	cpu bool
}

func allRows() []row {
	const pool = "\nkind: NodePool\n"
	// The indentation tells the report's objects from the resources of its findings.
	const listed = "\n      \"kind\": \"Provisioner\""
	small, large := provisioners("provisioners.yaml", 1_000), provisioners("provisioners-x10.yaml", 10_000)
	yq := command{line: "yq . provisioners.yaml"}
	validated := command{line: product + " render provisioners.yaml --version 1.14.1"}
	// This indentation is that of a cluster's objects.
	const delivered = "\n          \"kind\": \"NodePool\""
	hundred, thousand := clusters("clusters", 100), clusters("clusters-x10", 1_000)
	checkClusters := command{line: product + " check --format json", dir: "clusters"}
	return []row{{
		name: "fleet", inputs: inputs(small), want: pool, times: 1_000, pairs: 7, maxRatio: 1.5,
		ours: command{line: validated.line + " --validate=false"}, yardstick: yq, against: "yq",
	}, {
		name: "validated", inputs: inputs(small), want: pool, times: 1_000, pairs: 7, maxRatio: 3, maxMiB: 300,
		ours: validated, yardstick: yq, against: "yq",
	}, {
		name: "app", inputs: inputs(app), want: "\nkind: CustomResourceDefinition\n", times: 5, pairs: 21, maxRatio: 4, maxMiB: 150,
		ours:      command{line: product + " render app --version 1.14.1 --crds always"},
		yardstick: command{line: "kustomize build app"}, against: "kustomize",
	}, {
		name: "post-render", inputs: inputs(helmRelease), want: pool, times: 5, pairs: 3, maxRatio: 0.06, maxMiB: 200,
		ours:      command{line: product + " post-render --version 1.14.1 --legacy drop", stdin: "release.yaml"},
		yardstick: command{line: "yq . release.yaml"}, against: "yq",
	}, {
		name: "scale", inputs: inputs(small, large), want: pool, times: 10_000, pairs: 3, maxRatio: 11, maxMiB: 1024,
		ours: command{line: product + " render provisioners-x10.yaml --version 1.14.1"}, yardstick: validated, against: "validated",
	}, {
		name: "check", inputs: inputs(repository), want: listed, times: 100, pairs: 11, maxRatio: 5, maxMiB: 300,
		ours:      command{line: product + " check repository --format json"},
		yardstick: command{line: "grep -rI karpenter repository"}, against: "grep",
	}, {
		name: "clusters", inputs: inputs(hundred), want: delivered, times: 100, pairs: 5, maxRatio: 0.8,
		ours: checkClusters, yardstick: command{line: "sh loop.sh", dir: "clusters"}, against: "helm",
	}, {
		name: "clusters-x10", inputs: inputs(hundred, thousand), want: delivered, times: 1_000, pairs: 3, maxRatio: 11,
		ours: command{line: checkClusters.line, dir: "clusters-x10"}, yardstick: checkClusters, against: "clusters",
	},
		growth("patches", overlay, 20, "path: /spec/template/spec/expireAfter"),
		growth("values", helmReleases, 100, " interruptionQueue: "),
		growth("heredocs", heredocs, 100, "+    apiVersion: karpenter.sh/v1\n"),
	}
}

// growth is a row that migrates ten times so many of something. The diff must hold want once for each.
func growth(name string, input func(name string, n int) func(dir string) error, n int, want string) row {
	migrate := func(dir string) command {
		return command{line: product + " migrate " + dir + " --version 1.14.1 --legacy drop --diff"}
	}
	return row{
		name: name, inputs: inputs(input(name, n), input(name+"-x10", 10*n)), want: want, times: 10 * n, pairs: 5, maxRatio: 12, cpu: true,
		ours: migrate(name + "-x10"), yardstick: migrate(name), against: "a tenth (CPU)",
	}
}

func inputs(writers ...func(dir string) error) []func(dir string) error { return writers }

func rowNames() []string {
	var names []string
	for _, r := range allRows() {
		names = append(names, r.name)
	}
	return names
}

func pickRows(list string) ([]row, error) {
	rows, names := allRows(), rowNames()
	if list == "" {
		return rows, nil
	}
	var picked []row
	for name := range strings.SplitSeq(list, ",") {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("no row is called %q; the rows are %s", name, strings.Join(names, ", "))
		}
		picked = append(picked, rows[i])
	}
	return picked, nil
}
