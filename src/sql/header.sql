\echo Use "CREATE EXTENSION pdr" to load this file. \quit
