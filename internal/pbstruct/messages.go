package pbstruct

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/fault"
)

func suggest(name string, fields []field) string {
	bare := strings.NewReplacer("-", "", "_", "", " ", "").Replace(name)
	for _, f := range fields {
		if strings.EqualFold(f.name, bare) {
			return "write " + f.name
		}
	}
	return "remove it or use one of " + namesOf(fields)
}

func namesOf(fields []field) string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	return strings.Join(names, ", ")
}

// mismatch says why a value does not fit, and what would.
func mismatch(from *structpb.Value, into reflect.Value) string {
	got, scalar := "is empty", false
	switch v := from.GetKind().(type) {
	case *structpb.Value_StringValue:
		got = fault.Quote(v.StringValue) + " is a string"
	case *structpb.Value_BoolValue:
		got, scalar = strconv.FormatBool(v.BoolValue)+" is a boolean", true
	case *structpb.Value_NumberValue:
		got, scalar = strconv.FormatFloat(v.NumberValue, 'g', 15, 64)+" is a number", true
	case *structpb.Value_ListValue:
		got = "is a list"
	case *structpb.Value_StructValue:
		got = "is an object"
	}
	lowest, highest, whole := rangeOf(into)
	switch kind := into.Kind(); {
	case kind == reflect.String && scalar:
		return got + ", not a string: quote it"
	case kind == reflect.String:
		return got + ": write a string"
	case kind == reflect.Bool:
		return got + ": write true or false, without quotes"
	case whole && from.GetNumberValue() != math.Trunc(from.GetNumberValue()):
		return got + ": write a whole number, with no decimal point"
	case whole && from.GetNumberValue() != 0:
		return got + fmt.Sprintf(": write a whole number from %.0f to %.0f", lowest, highest)
	case whole:
		return got + ": write a whole number, without quotes"
	case into.CanFloat():
		return got + ": write a number, without quotes"
	case isBytes(into.Type()):
		return got + ": write base64"
	case kind == reflect.Slice:
		return got + ": write a list"
	case kind == reflect.Struct && len(infoOf(into.Type()).fields) > 0:
		return got + ": write an object, whose fields can be " + namesOf(infoOf(into.Type()).fields)
	default:
		return got + ": write an object"
	}
}
