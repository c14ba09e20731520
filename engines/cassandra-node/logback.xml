<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%date{HH:mm:ss} %-5level %message%n</pattern>
    </encoder>
  </appender>
  <!-- For its "Starting listening for CQL clients". -->
  <logger name="org.apache.cassandra.transport.PipelineConfigurator" level="INFO"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
