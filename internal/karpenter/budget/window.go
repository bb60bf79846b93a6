package budget

import (
	"math/bits"
	"slices"
	"time"

	"github.com/robfig/cron/v3"
)

const (
	minutesPerDay = 24 * 60
	// Dates and weekdays repeat together every 28 years.
	daysPerCalendar = 28*365 + 7
)

// A window is the times at which a budget is active: from each hit of its schedule, for its duration.
type window struct {
	text     string
	schedule cron.Schedule
	// fields is nil for "@every", which the CRD refuses.
	fields *cron.SpecSchedule
	length time.Duration
	never  bool
}

// firstDay is a Monday. Which one does not matter.
func firstDay() time.Time {
	return time.Date(2029, time.January, 1, 0, 0, 0, 0, time.UTC)
}

func parseWindow(text string, length time.Duration) (*window, error) {
	schedule, err := cron.ParseStandard("TZ=UTC " + text)
	if err != nil {
		return nil, err
	}
	fields, _ := schedule.(*cron.SpecSchedule)
	return &window{text: text, schedule: schedule, fields: fields, length: length, never: schedule.Next(firstDay()).IsZero()}, nil
}

// cron sets this bit in a field that was written as * or ?.
const star = 1 << 63

func has(field uint64, value int) bool {
	return field&(1<<value) != 0
}

// values lists a field's values.
func values(field uint64) []int {
	var list []int
	for field &^= star; field != 0; field &= field - 1 {
		list = append(list, bits.TrailingZeros64(field))
	}
	return list
}

// weekly reports whether the window is the same in every week.
func (w *window) weekly() bool {
	const months, days = 12, 31
	return bits.OnesCount64(w.fields.Month&^star) == months && bits.OnesCount64(w.fields.Dom&^star) == days
}

// firesOn follows cron: if both the day of the month and the weekday are given, either one is enough.
func (w *window) firesOn(day time.Time) bool {
	_, month, date := day.Date()
	onDate, onWeekday := has(w.fields.Dom, date), has(w.fields.Dow, int(day.Weekday()))
	if (w.fields.Dom|w.fields.Dow)&star != 0 {
		return has(w.fields.Month, int(month)) && onDate && onWeekday
	}
	return has(w.fields.Month, int(month)) && (onDate || onWeekday)
}

// A span is minutes since midnight. Its end is not part of it, and may lie on a later day.
type span struct{ from, to int }

// spans lists the active times that start on a day when the schedule fires, in order and joined where they touch.
func (w *window) spans() []span {
	var spans []span
	minutes := values(w.fields.Minute)
	for _, hour := range values(w.fields.Hour) {
		for _, minute := range minutes {
			from := hour*60 + minute
			to := from + int(w.length/time.Minute)
			if last := len(spans) - 1; last >= 0 && spans[last].to >= from {
				spans[last].to = to
			} else {
				spans = append(spans, span{from, to})
			}
		}
	}
	return spans
}

// A dayMask has a bit for each minute of a day, in a word for each hour.
type dayMask [24]uint64

const wholeHour = 1<<60 - 1

func (m *dayMask) add(s span) {
	for hour := s.from / 60; hour < len(m) && hour*60 < s.to; hour++ {
		from, to := max(s.from-hour*60, 0), min(s.to-hour*60, 60)
		m[hour] |= 1<<to - 1<<from
	}
}

// A walker follows one window from day to day.
type walker struct {
	*window
	// mask is what a day's own hits cover, and end is the minute at which the last of them stops.
	mask dayMask
	end  int
	// left is how many minutes of the coming day are covered by earlier hits.
	left int
}

func newWalker(w *window) *walker {
	k := &walker{window: w}
	for _, s := range w.spans() {
		k.mask.add(s)
		k.end = s.to
	}
	for back := 1; back*minutesPerDay < k.end && k.left == 0; back++ {
		if w.firesOn(firstDay().AddDate(0, 0, -back)) {
			k.left = k.end - back*minutesPerDay
		}
	}
	return k
}

func (k *walker) step(day time.Time, active *dayMask) {
	active.add(span{0, k.left})
	if k.firesOn(day) {
		for hour, minutes := range k.mask {
			active[hour] |= minutes
		}
		k.left = k.end
	}
	k.left = max(0, k.left-minutesPerDay)
}

// gap returns the first minute at which none of the budgets is active.
func (l List) gap() (time.Time, bool) {
	if slices.ContainsFunc(l, func(b Budget) bool { return b.always() || b.window.fields == nil }) {
		return time.Time{}, false
	}
	days, walkers := 7, make([]*walker, len(l))
	for i, b := range l {
		walkers[i] = newWalker(b.window)
		if !b.window.weekly() {
			days = daysPerCalendar
		}
	}
	day := firstDay()
	for range days {
		var active dayMask
		for _, k := range walkers {
			k.step(day, &active)
		}
		for hour, minutes := range active {
			if minutes != wholeHour {
				return day.Add(time.Duration(hour*60+bits.TrailingZeros64(^minutes)) * time.Minute), true
			}
		}
		day = day.Add(24 * time.Hour)
	}
	return time.Time{}, false
}
