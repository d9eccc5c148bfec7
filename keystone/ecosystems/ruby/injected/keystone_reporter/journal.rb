# frozen_string_literal: true

module KeystoneReporter
  # Writes the journal that keystone/ecosystems/running/journal.py reads.
  class Journal
    VARIABLE = "KEYSTONE_RUN_JOURNALS"
    ADDED = "KEYSTONE_RUN_ADDED"
    MAX_MESSAGE = 2000
    MAX_FRAMES = 200
    OPEN = File.method(:new) # taken now, since tests fake the file system and the clock
    CLOCK = Process.method(:clock_gettime)

    class << self
      attr_reader :used

      # Yields a new journal, or nil inside another runner, whose tests may be meant to fail.
      def claim(runner)
        folder = ENV[VARIABLE]
        hidden = hide(ENV)
        hide(::Bundler::ORIGINAL_ENV) if defined?(::Bundler::ORIGINAL_ENV)
        file = folder && create(folder, "#{runner}.jsonl")
        @used = true if file
        yield file && new(file)
      ensure
        ENV.update(hidden) if hidden
      end

      # Tests see the variables that they would have seen without us. Returns what was changed.
      def hide(env)
        before = { VARIABLE => env.delete(VARIABLE), ADDED => env.delete(ADDED) }
        before[ADDED].to_s.each_line do |line|
          name, between, entry = line.chomp.split("|", 3)
          before[name] ||= env[name]
          value = "#{between}#{env.delete(name)}#{between}"
          nil while value.sub!("#{between}#{entry}#{between}", between)
          env[name] = value[1..-2] unless value[1..-2].empty?
        end
        before.compact
      end

      def create(folder, suffix)
        now = CLOCK.call(Process::CLOCK_REALTIME, :nanosecond)
        OPEN.call("#{folder}/#{now}-#{Process.pid}.#{suffix}", "ab").tap { |file| file.sync = true }
      rescue SystemCallError
        nil
      end

      # The `message` and `trace` of an exception. A matcher's message spreads over several lines.
      def describe(error, assertion: false)
        text = utf8(error.message)[0, MAX_MESSAGE].strip
        text = assertion ? text.split.join(" ") : "#{error.class}: #{text}"
        places = Array(error.backtrace).first(MAX_FRAMES)
        places = [error.message, *places] if error.is_a?(SyntaxError)
        found = places.map { |place| utf8(place).match(/\A(.+?):(\d+)(?::|\z)/) }.compact
        { message: text, trace: found.map { |place| [File.absolute_path(place[1], START), place[2].to_i] } }
      rescue StandardError
        { message: error.class.to_s }
      end

      def utf8(text)
        text.to_s.dup.force_encoding("UTF-8").scrub
      end
    end

    START = Dir.pwd

    def initialize(file)
      @file = file
      @pid = Process.pid
    end

    # The block gives the event's fields. If it fails, the journal is left without its end.
    def add(event)
      return if Process.pid != @pid || @broken # a test forked, and the child carried on

      @file.write("#{json({ event: event }.merge(yield))}\n")
    rescue StandardError
      @broken = true
    end

    private

    def json(value)
      case value
      when Hash then "{#{value.map { |key, item| "#{json(key)}:#{json(item)}" }.join(',')}}"
      when Array then "[#{value.map { |item| json(item) }.join(',')}]"
      when nil then "null"
      when true, false, Numeric then value.to_s
      else %("#{Journal.utf8(value).gsub(/["\\\x00-\x1f]/) { |mark| format('\u%04x', mark.ord) }}")
      end
    end
  end
end
