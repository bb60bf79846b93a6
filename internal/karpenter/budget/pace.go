package budget

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Pace is what a NodePool's budgets allow for one reason, over all time.
type Pace struct {
	// Unknown is set if a placeholder decides the answer. Blocked, Unlimited and Uncovered are then false.
	Unknown bool
	// Blocked is set if no time allows a node.
	Blocked bool
	// Unlimited is set if at some time every node may go at once: no budget is active, or only one of 100%.
	Unlimited bool
	// Uncovered is set if at some time no budget for the reason is active. It implies Unlimited.
	Uncovered bool
	// Example is one time that has no limit, such as "Monday 17:00 UTC". It is empty unless some times have one and others none.
	Example string
	// Words is the pace for a reader, such as "1 node at a time, and none 09:00-17:00 UTC on weekdays".
	Words string
}

// Pace says what the budgets allow for a reason.
func (l List) Pace(reason Reason) Pace {
	if b, broken := l.Broken(); broken {
		return Pace{Blocked: true, Words: fmt.Sprintf("none at any time, because the schedule %q does not parse", b.Node.Get("schedule").Text())}
	}
	applying := l.where(func(b Budget) bool { return b.Applies(reason) })
	if _, open := applying.where(Budget.Zero).gap(); !open {
		return Pace{Blocked: true, Words: "none at any time"}
	}
	if slices.ContainsFunc(l, func(b Budget) bool { return b.Unknown && (b.Applies(reason) || !b.reasonsKnown()) }) {
		return Pace{Unknown: true, Words: "at a pace that is not known until the budgets' placeholders are filled in"}
	}
	var pace Pace
	limiting := applying.where(Budget.limits)
	at, unlimited := limiting.gap()
	if unlimited {
		pace.Unlimited, pace.Example = true, limiting.example(at)
		_, pace.Uncovered = applying.gap()
	}
	pace.Words = limiting.words(unlimited)
	return pace
}

// reasonsKnown is false if a placeholder could stand for any reason.
func (b Budget) reasonsKnown() bool {
	reasons := b.Node.Get("reasons")
	for _, item := range reasons.Items() {
		if !slices.Contains(Reasons(), Reason(item.Text())) {
			return false
		}
	}
	return reasons.Text() == ""
}

func (l List) example(at time.Time) string {
	switch {
	case len(l) == 0:
		return ""
	case slices.ContainsFunc(l, func(b Budget) bool { return !b.window.weekly() }):
		return at.Format("2 January 15:04 UTC")
	}
	return at.Format("Monday 15:04 UTC")
}

func (l List) words(unlimited bool) string {
	if len(l) == 0 {
		return "all at once"
	}
	// Of those that are always active, at most one count and one percentage matter.
	var steady List
	for _, b := range l.where(Budget.always) {
		if !steady.within(b) {
			steady = append(steady.where(func(other Budget) bool { return !b.atMost(other) }), b)
		}
	}
	var parts []string
	switch len(steady) {
	case 1:
		parts = append(parts, steady[0].size()+" at a time")
	case 2:
		parts = append(parts, fmt.Sprintf("%s or %s at a time, whichever is fewer", steady[0].size(), steady[1].size()))
	}
	for _, b := range l {
		if b.always() || steady.within(b) {
			continue
		}
		size := b.size()
		if !b.Zero() && len(steady) == 0 {
			size += " at a time"
		} else if !b.Zero() {
			size = "at most " + size
		}
		if part := size + " " + b.window.words(); !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	if unlimited {
		parts = append(parts, "all at once at other times")
	}
	if last := len(parts) - 1; last > 0 {
		parts[last] = "and " + parts[last]
	}
	return strings.Join(parts, ", ")
}

// within reports whether one of the budgets is at least as strict as b.
func (l List) within(b Budget) bool {
	return slices.ContainsFunc(l, func(other Budget) bool { return other.atMost(b) })
}

// words gives hours and weekdays where that is short, and otherwise quotes the schedule.
func (w *window) words() string {
	if w.fields != nil && w.weekly() {
		if spans := w.spans(); len(spans) == 1 {
			return spans[0].words(w.weekdays())
		}
	}
	return fmt.Sprintf("for %s from each %q (UTC)", minutesInWords(int(w.length/time.Minute)), w.text)
}

func (s span) words(days string) string {
	switch length := s.to - s.from; {
	case s.from == 0 && length == minutesPerDay:
		return "all day (UTC) " + days
	case length >= minutesPerDay || length == 0:
		return fmt.Sprintf("for %s from %s UTC %s", minutesInWords(length), clock(s.from), days)
	case s.to > minutesPerDay && days != everyDay:
		return fmt.Sprintf("from %s UTC %s to %s the next day", clock(s.from), days, clock(s.to-minutesPerDay))
	case s.to > minutesPerDay:
		s.to -= minutesPerDay
	}
	return fmt.Sprintf("%s-%s UTC %s", clock(s.from), clock(s.to), days)
}

const everyDay = "every day"

func (w *window) weekdays() string {
	var names []string
	for offset := range 7 {
		if day := firstDay().AddDate(0, 0, offset); w.firesOn(day) {
			names = append(names, day.Format("Mon"))
		}
	}
	list := strings.Join(names, ", ")
	switch {
	case len(names) == 7:
		return everyDay
	case list == "Mon, Tue, Wed, Thu, Fri":
		return "on weekdays"
	case list == "Sat, Sun":
		return "on weekends"
	}
	return "on " + list
}

func clock(minute int) string {
	return fmt.Sprintf("%02d:%02d", minute/60, minute%60)
}

func minutesInWords(minutes int) string {
	switch {
	case minutes < 60:
		return fmt.Sprintf("%dm", minutes)
	case minutes%60 == 0:
		return fmt.Sprintf("%dh", minutes/60)
	}
	return fmt.Sprintf("%dh%dm", minutes/60, minutes%60)
}
