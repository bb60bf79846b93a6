package appset

import (
	"errors"
	"reflect"
)

// Work is counted in bytes read or made. The limits leave room for 10,000 Applications of 25 kB.
const (
	maxWork = 256 << 20
	// maxTemplateWork applies to one rendering of one string.
	maxTemplateWork = 16 << 20
	// maxText is about the size of the largest object that the API server stores.
	maxText = 2 << 20
	// maxSets is above MaxApplications because a selector may drop most of a matrix.
	maxSets  = 10 * MaxApplications
	maxDepth = 100
	// valueCost and nodeCost are about the memory that a value and a manifest.Node take.
	valueCost = 16
	nodeCost  = 128
)

var (
	errTooManyApplications = errors.New("it generates more than 10,000 Applications")
	errTooMuchWork         = errors.New("its generators and templates produce too much data")
)

// A budget stays exceeded once it is.
type budget struct {
	spent int
	// templateEnd is the value of spent at which the running template is stopped, or 0.
	templateEnd int
	exceeded    error
}

func (b *budget) exceed(why error) {
	if b.exceeded == nil {
		b.exceeded = why
	}
}

// spend reports whether the work may be done.
func (b *budget) spend(work int) bool {
	b.spent += min(max(work, 0), maxWork+1)
	if b.spent > maxWork || b.templateEnd > 0 && b.spent > b.templateEnd {
		b.exceed(errTooMuchWork)
	}
	return b.exceeded == nil
}

// spendOn charges for a value as it would be printed. It stops early on one that contains itself.
func (b *budget) spendOn(v reflect.Value, depth int) bool {
	if depth > maxDepth {
		b.exceed(errTooMuchWork)
	}
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch v.Kind() {
	case reflect.String:
		b.spend(v.Len())
	case reflect.Slice:
		for i := 0; i < v.Len() && b.exceeded == nil; i++ {
			b.spendOn(v.Index(i), depth+1)
		}
	case reflect.Map:
		for entry := v.MapRange(); entry.Next() && b.exceeded == nil; {
			b.spendOn(entry.Key(), depth+1)
			b.spendOn(entry.Value(), depth+1)
		}
	}
	return b.spend(valueCost)
}
