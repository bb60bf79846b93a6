// Command caller uses the public API of package fn as a program in another module does.
// A change that stops it from compiling breaks those programs.
package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/karpenter-render/karpenter-render/fn"
)

func main() {
	function := fn.Function{CRDSource: "", CacheDir: os.Args[1], Offline: true, KubeVersion: "1.31", APIVersions: []string{}}
	var run func(context.Context, io.Reader, io.Writer) (fn.Outcome, error) = function.Run
	outcome, err := run(context.Background(), os.Stdin, io.Discard)
	if err != nil {
		fmt.Fprintln(os.Stderr, err, outcome.Error)
		os.Exit(2)
	}
	var findings fn.Findings = outcome.Findings
	fmt.Printf("version=%s shown=%t failed=%t\n", outcome.Version, outcome.Shown, findings.Failed())
	for _, f := range findings {
		fmt.Println(describe(f))
	}
}

func describe(f fn.Finding) string {
	var code fn.Code = f.Code
	var resource fn.Resource = f.Resource
	return fmt.Sprintf("%s %s/%s %s error=%t harmless=%t explained=%t", code, resource.Kind, resource.Name, f.Field,
		f.Severity == fn.SeverityError, f.Impact == fn.ImpactNone, f.Message != "" && f.Fix != "")
}
