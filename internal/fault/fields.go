package fault

import (
	"reflect"
	"strings"
)

// Fields is an allow list, by JSON name. A field with a list of its own may have only those fields inside.
type Fields map[string]Fields

// RefuseOthers records a fault for each field of a struct that is set, and that the list lacks.
func (allowed Fields) RefuseOthers(value any, c Checker, problem string) {
	allowed.refuse(reflect.ValueOf(value), c, problem)
}

func (allowed Fields) refuse(v reflect.Value, c Checker, problem string) {
	v = reflect.Indirect(v)
	if v.Kind() == reflect.Slice {
		for i := range v.Len() {
			allowed.refuse(v.Index(i), Checker{Index(c.Root, i), c.Faults}, problem)
		}
		return
	}
	for i := range v.NumField() {
		if !isSet(v.Field(i)) {
			continue
		}
		name, _, _ := strings.Cut(v.Type().Field(i).Tag.Get("json"), ",")
		if inner, isAllowed := allowed[name]; !isAllowed {
			c.Addf(name, "%s", problem)
		} else if inner != nil {
			inner.refuse(v.Field(i), c.Under(name), problem)
		}
	}
}

func isSet(v reflect.Value) bool {
	if v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		return v.Len() > 0
	}
	return !v.IsZero()
}
