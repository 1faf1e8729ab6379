package simulator

import (
	"cmp"
	"fmt"
	"strconv"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// UserOf returns the name in MinIO of a User.
func UserOf(o *structpb.Struct) string {
	return cmp.Or(pbstruct.Text(o, "metadata", "annotations", "crossplane.io/external-name"), pbstruct.Text(o, "metadata", "name"))
}

// SecretOf returns the Secret that a User names, or nil.
func (w *World) SecretOf(user *structpb.Struct) *structpb.Struct {
	return w.Objects["Secret/"+pbstruct.Text(user, "metadata", "namespace")+"/"+secretName(user)]
}

func secretName(user *structpb.Struct) string {
	return pbstruct.Text(user, "spec", "writeConnectionSecretToRef", "name")
}

func (w *World) readUser(o *structpb.Struct) external {
	name, policy, secret := UserOf(o), pbstruct.Text(o, "spec", "forProvider", "policy"), w.SecretOf(o)
	u, exists := w.MinIO.Users[name]
	hasKey := pbstruct.Text(secret, "data", "AWS_ACCESS_KEY_ID") == name
	keyWorks, controls := exists && hasKey &&
		pbstruct.Text(secret, "data", "AWS_SECRET_ACCESS_KEY") == u.SecretKey, kube.ControllerOf(secret) == pbstruct.Text(o, "metadata", "uid")
	isRestored := hasKey && kube.ControllerOf(secret) == ""
	// A restore drops a Secret's owner.
	mayWrite := secret == nil || controls || isRestored
	lacksKey := !keyWorks || !mayWrite
	e := external{exists: exists, matches: keyWorks && controls && u.Policy == policy, isUnusable: May(o, "Update") && lacksKey}
	if u.HasComputableID {
		e.atProvider = kube.YAML(`keyIdIsComputable: true`)
	}
	e.write = func() error {
		// The rights come first, and a key that does not work is removed with its user.
		u.Policy = policy
		if w.MinIO.Users[name] = u; !keyWorks {
			delete(w.MinIO.Users, name)
		}
		if !mayWrite {
			return fmt.Errorf("the Secret %s exists and is not this User's: delete it, or use another name", secretName(o))
		}
		if !keyWorks {
			w.MinIO.keys++
			u.SecretKey, u.HasComputableID = "key-"+strconv.Itoa(w.MinIO.keys), false
		}
		w.MinIO.Users[name] = u
		w.write(kube.Merge(secret, secretFor(o, u.SecretKey)))
		return nil
	}
	e.delete = func() error {
		delete(w.MinIO.Users, name)
		return nil
	}
	return e
}

// secretFor leaves the values as plain text.
func secretFor(user *structpb.Struct, key string) *structpb.Struct {
	meta := pbstruct.Object(user, "metadata")
	secret, err := structpb.NewStruct(map[string]any{
		"apiVersion": "v1", "kind": "Secret",
		"metadata": map[string]any{
			"namespace": pbstruct.Text(meta, "namespace"), "name": secretName(user),
			"ownerReferences": []any{map[string]any{"kind": KindUser, "name": pbstruct.Text(meta, "name"), "uid": pbstruct.Text(meta, "uid"), "controller": true}},
		},
		"data": map[string]any{"AWS_ACCESS_KEY_ID": UserOf(user), "AWS_SECRET_ACCESS_KEY": key},
	})
	if err != nil {
		panic(err)
	}
	return secret
}
