package lazy

// Map returns a function that calls f once for each key, and remembers the result. It is not safe for concurrent use.
func Map[K comparable, V any](f func(K) V) func(K) V {
	known := map[K]V{}
	return func(key K) V {
		value, ok := known[key]
		if !ok {
			value = f(key)
			known[key] = value
		}
		return value
	}
}
