"""The methods: arrays in, a frozen result out."""
