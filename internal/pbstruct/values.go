package pbstruct

import "google.golang.org/protobuf/types/known/structpb"

// Each reader returns the zero value where the path has nothing of its type.

// Text returns the string at a path.
func Text(s *structpb.Struct, path ...string) string { return At(s, path...).GetStringValue() }

// Int returns the number at a path, without its fraction.
func Int(s *structpb.Struct, path ...string) int { return int(At(s, path...).GetNumberValue()) }

// IsTrue returns the Boolean at a path.
func IsTrue(s *structpb.Struct, path ...string) bool { return At(s, path...).GetBoolValue() }

// Object returns the object at a path.
func Object(s *structpb.Struct, path ...string) *structpb.Struct {
	return At(s, path...).GetStructValue()
}

// Items returns the objects in the list at a path.
func Items(s *structpb.Struct, path ...string) []*structpb.Struct {
	return each(At(s, path...), (*structpb.Value).GetStructValue)
}

// Texts returns the strings in the list at a path.
func Texts(s *structpb.Struct, path ...string) []string {
	return each(At(s, path...), (*structpb.Value).GetStringValue)
}

func each[T any](list *structpb.Value, read func(*structpb.Value) T) []T {
	var all []T
	for _, v := range list.GetListValue().GetValues() {
		all = append(all, read(v))
	}
	return all
}

// SetText is Set for a string.
func SetText(s *structpb.Struct, value string, path ...string) *structpb.Struct {
	return Set(s, structpb.NewStringValue(value), path...)
}

// SetObject is Set for an object.
func SetObject(s, value *structpb.Struct, path ...string) *structpb.Struct {
	return Set(s, structpb.NewStructValue(value), path...)
}
