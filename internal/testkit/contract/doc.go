// Package contract holds every API and backend to the same promises. A pair of an API and a backend is
// only a description, and each check is written once. The checks see the function only through its
// requests and responses, and through what happens in an in-memory cluster.
//
// To run the checks of one pair:
//
//	go test ./internal/testkit/contract -run /cnpg
package contract
