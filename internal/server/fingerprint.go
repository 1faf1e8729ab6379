package server

import (
	"hash/maphash"

	"google.golang.org/protobuf/encoding/protowire"
)

// What a decoded map and a decoded value take in memory, apart from their text.
const (
	bytesPerObject = 320
	bytesPerValue  = 112
)

// A fingerprint identifies an object by its wire form. Go writes maps in random
// order, so the order of an object's fields must not count. Everything else does.
type fingerprint struct {
	hash uint64
	// size is about the memory that the decoded object takes.
	size int
}

// fingerprintOf does not allocate. Like the shortcut, it knows only the way in
// which Go writes objects, and reports false on anything else.
func fingerprintOf(object []byte, seed maphash.Seed) (fingerprint, bool) {
	h := hasher{seed: seed, size: len(object)}
	hash := h.object(object, 0)
	return fingerprint{hash: hash, size: h.size}, !h.failed
}

type hasher struct {
	// seed is random, so that nobody can prepare two objects with one hash.
	seed   maphash.Seed
	size   int
	failed bool
}

func (h *hasher) object(message []byte, depth int) uint64 {
	h.size += bytesPerObject
	var sum uint64
	for len(message) > 0 {
		var entry []byte
		entry, message = h.cut(listItem, message)
		key, rest := h.cut(entryKey, entry)
		value := h.last(entryValue, rest)
		if nests(value) {
			sum += h.pair(maphash.Bytes(h.seed, key), h.nested(value, depth+1))
		} else {
			sum += h.flat(entry)
		}
	}
	return sum
}

func (h *hasher) list(message []byte, depth int) uint64 {
	var chain uint64
	for len(message) > 0 {
		var item []byte
		if item, message = h.cut(listItem, message); nests(item) {
			chain = h.pair(chain, h.nested(item, depth+1))
		} else {
			chain = h.pair(chain, h.flat(item))
		}
	}
	return chain
}

func nests(value []byte) bool {
	if len(value) == 0 {
		return false
	}
	return value[0] == valueStruct || value[0] == valueList
}

func (h *hasher) nested(value []byte, depth int) uint64 {
	h.size += bytesPerValue
	switch {
	case depth > maxShortcutDepth:
		h.failed = true
		return 0
	case value[0] == valueStruct:
		return h.pair(uint64(valueStruct), h.object(h.last(valueStruct, value), depth))
	default:
		return h.pair(uint64(valueList), h.list(h.last(valueList, value), depth))
	}
}

func (h *hasher) flat(b []byte) uint64 {
	h.size += bytesPerValue
	return maphash.Bytes(h.seed, b)
}

func (h *hasher) pair(a, b uint64) uint64 { return maphash.Comparable(h.seed, [2]uint64{a, b}) }

// cut returns the content of a message's first field, which must have this tag.
func (h *hasher) cut(tag byte, message []byte) (content, rest []byte) {
	if len(message) >= 2 && message[0] == tag {
		// Most lengths are one byte.
		if end := 2 + int(message[1]); message[1] < 0x80 && end <= len(message) {
			return message[2:end], message[end:]
		}
		if content, n := protowire.ConsumeBytes(message[1:]); n > 0 {
			return content, message[1+n:]
		}
	}
	h.failed = true
	return nil, nil
}

// last is cut for a field that must end its message.
func (h *hasher) last(tag byte, message []byte) []byte {
	content, rest := h.cut(tag, message)
	h.failed = h.failed || len(rest) > 0
	return content
}
