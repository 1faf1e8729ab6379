// Package argocd runs a health check as Argo CD does.
package argocd

import (
	lua "github.com/yuin/gopher-lua"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// Health runs a script of deploy/argocd on an object. Argo CD opens the package,
// base and table libraries, and a part of os that our scripts do without.
func Health(script string, object *structpb.Struct) (status, message string, err error) {
	l := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer l.Close()
	for _, open := range []lua.LGFunction{lua.OpenPackage, lua.OpenBase, lua.OpenTable} {
		l.Push(l.NewFunction(open))
		l.Call(0, 0)
	}
	l.SetGlobal("obj", toLua(l, structpb.NewStructValue(object)))
	if err := l.DoString(project.Text(project.Deploy, "argocd", script)); err != nil {
		return "", "", err
	}
	return l.GetField(l.Get(-1), "status").String(), l.GetField(l.Get(-1), "message").String(), nil
}

func toLua(l *lua.LState, v *structpb.Value) lua.LValue {
	table := l.NewTable()
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StringValue:
		return lua.LString(kind.StringValue)
	case *structpb.Value_NumberValue:
		return lua.LNumber(kind.NumberValue)
	case *structpb.Value_BoolValue:
		return lua.LBool(kind.BoolValue)
	case *structpb.Value_ListValue:
		for _, item := range kind.ListValue.GetValues() {
			table.Append(toLua(l, item))
		}
	case *structpb.Value_StructValue:
		for key, field := range kind.StructValue.GetFields() {
			table.RawSetString(key, toLua(l, field))
		}
	default:
		return lua.LNil
	}
	return table
}
