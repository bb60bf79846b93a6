package finding

import (
	"strings"
	"unicode"
)

// String gives the finding on one line, with its fix. It begins with the severity and the code.
func (f Finding) String() string {
	line := string(f.Severity) + " " + string(f.Code) + " "
	if where := f.where(); where != "" {
		line += where + ": "
	}
	line += f.Says()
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
		if (r < ' ' || r > '~') && !unicode.IsGraphic(r) {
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
