package suite

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
)

// maxShards is Kubernetes' limit for an Indexed Job.
const maxShards = 100_000

// Shard is one of Count shares of a suite, counted from 0. The zero Shard is the whole suite.
type Shard struct{ Index, Count int }

// UnmarshalText reads I/N.
func (s *Shard) UnmarshalText(text []byte) error {
	before, after, _ := strings.Cut(string(text), "/")
	index, errIndex := strconv.Atoi(before)
	count, errCount := strconv.Atoi(after)
	if len(text) > 0 && (errIndex != nil || errCount != nil || index < 0 || index >= count || count > maxShards) {
		return fmt.Errorf("%q is not a shard; write I/N with I from 0 to N-1, such as 0/4", text)
	}
	*s = Shard{index, count}
	return nil
}

// MarshalText implements encoding.TextMarshaler.
func (s Shard) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// has goes by a hash, so that adding a case moves no other to another shard and away from its cached result.
func (s Shard) has(id string) bool {
	sum := sha256.Sum256([]byte(id))
	return s.Count == 0 || binary.BigEndian.Uint64(sum[:])%uint64(s.Count) == uint64(s.Index)
}

// total is the number of shards.
func (s Shard) total() int { return max(1, s.Count) }
