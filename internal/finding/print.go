package finding

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/fatih/color"
)

// String gives the finding on one line, with its fix. It begins with the severity and the code.
func (f Finding) String() string {
	line := string(f.Severity) + " " + string(f.Code) + " "
	if where := f.where(); where != "" {
		line += where + ": "
	}
	line += f.Message
	if f.Impact != None {
		line += " [" + string(f.Impact) + "]"
	}
	return Printable(line + " Fix: " + f.Fix)
}

func (f Finding) where() string {
	return strings.Join(strings.Fields(f.Place()+" "+f.Resource.String()+" "+f.Field), " ")
}

// Printable keeps users' text from starting a new line, a terminal escape or a change of direction.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text)
}

// String gives one finding a line, for logs.
func (l List) String() string {
	var b strings.Builder
	for _, f := range l {
		b.WriteString(f.String() + "\n")
	}
	return b.String()
}

// Fold groups the findings that a fleet repeats: those of one code and severity. Errors fold
// only when they say the same, since each has to be mended.
func (l List) Fold() []List {
	type kind struct {
		code     Code
		severity Severity
		message  string
	}
	var groups []List
	index := map[kind]int{}
	for _, f := range l {
		k := kind{code: f.Code, severity: f.Severity}
		if f.Severity == Error {
			k.message = f.Message
		}
		i, seen := index[k]
		if !seen {
			i, index[k] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i].Add(f)
	}
	return groups
}

// PrintFolded writes the findings for a person to read, with repeats folded into one entry.
func (l List) PrintFolded(w io.Writer, coloured bool) {
	paint := func(text string, attributes ...color.Attribute) string {
		c := color.New(attributes...)
		c.DisableColor()
		if coloured {
			c.EnableColor()
		}
		return c.Sprint(Printable(text))
	}
	hues := map[Severity]color.Attribute{Error: color.FgRed, Warning: color.FgYellow, Info: color.FgCyan}
	for _, group := range l.Fold() {
		f := group[0]
		fmt.Fprintf(w, "%s %s", paint(string(f.Severity), hues[f.Severity], color.Bold), paint(string(f.Code), color.Bold))
		if f.Impact != None {
			fmt.Fprintf(w, " %s", paint("["+string(f.Impact)+"]", color.FgMagenta))
		}
		if where := f.where() + group.others(); where != "" {
			fmt.Fprintf(w, " %s", paint(where, color.Faint))
		}
		fmt.Fprintf(w, "\n  %s\n  %s %s\n", Printable(f.Message), paint("fix:", color.FgGreen), Printable(f.Fix))
	}
}

// others names a few of the findings after the first.
func (l List) others() string {
	const named = 3
	if len(l) == 1 {
		return ""
	}
	var names []string
	for _, f := range l[1:min(len(l), named+1)] {
		names = append(names, strings.TrimSpace(f.Place()+" "+f.Resource.String()))
	}
	if len(l) > named+1 {
		names = append(names, "...")
	}
	return fmt.Sprintf(", and %d more (%s)", len(l)-1, strings.Join(names, ", "))
}
