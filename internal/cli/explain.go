package cli

import (
	"fmt"
	"text/tabwriter"

	"github.com/mitchellh/go-wordwrap"
	"github.com/spf13/cobra"

	"github.com/karpenter-render/karpenter-render/internal/config"
	"github.com/karpenter-render/karpenter-render/internal/finding"
)

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "explain [CODE]",
		Short:   "Explain a finding code, or list all codes",
		Example: "  karpenter-render explain class-split",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) (codes []cobra.Completion, _ cobra.ShellCompDirective) {
			for _, entry := range finding.Entries() {
				codes = append(codes, cobra.CompletionWithDesc(string(entry.Code), entry.Summary))
			}
			return codes, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.listCodes()
			}
			entry, err := config.LookUpCode(args[0])
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(a.Out, "%s: %s\n\n%s\n", entry.Code, entry.Summary, wordwrap.WrapString(entry.Explanation(), 100))
			return err
		},
	}
}

func (a *app) listCodes() error {
	w := tabwriter.NewWriter(a.Out, 0, 0, 2, ' ', 0)
	for _, entry := range finding.Entries() {
		fmt.Fprintf(w, "%s\t%s\t%s\n", entry.Code, entry.Severity, entry.Summary)
	}
	return w.Flush()
}
