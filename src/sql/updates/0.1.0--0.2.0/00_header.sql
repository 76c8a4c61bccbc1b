\echo Use "ALTER EXTENSION pdr UPDATE" to load this file. \quit
